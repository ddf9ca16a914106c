"""The WSGI application. Importing it loads the models, so a server must not fork afterwards."""

import ctypes
import gc
import logging
import os
import platform
import threading
from collections.abc import Iterable
from importlib import import_module
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from kb.cli.startup import start
from kb.errors import Problem

M_ARENA_MAX = -8  # from glibc's malloc.h

logger = logging.getLogger(__name__)


def share_one_heap() -> None:
    """Left alone, glibc gives each thread a heap, and each keeps as much as the largest batch that it has run."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def load_models() -> None:
    from kb.language.spelling import frequency
    from kb.language.store import warm_all

    try:
        # Left to the first questions, these would hold up every thread for seconds. The models come last, since they
        # make the process ready.
        import_module("scipy.optimize")
        frequency("ready")
        warm_all()
        # A full collection stops every thread, and need not look again at what is loaded for good.
        gc.freeze()
    except Exception as error:
        logger.error("The models did not load: %s", error, exc_info=not isinstance(error, Problem))
        # A server that can never become ready is better ended, so that whatever runs it notices.
        os._exit(1)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if settings.KB_PUBLIC_URL.startswith("https:"):
        # Proxies differ in what they pass on. With this, links and CSRF checks depend on none of it.
        environ["wsgi.url_scheme"], environ["HTTP_HOST"] = settings.KB_PUBLIC_URL.split("://")
    return handler(environ, start_response)


share_one_heap()
start()
handler = WSGIHandler()
threading.Thread(target=load_models, name="load-models", daemon=True).start()
