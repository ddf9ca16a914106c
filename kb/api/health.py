from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from kb.language.store import is_warm


@login_not_required
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Asks nothing of any service, since restarting this process would not mend one."""
    return HttpResponse("Alive.\n", "text/plain")


@login_not_required
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Questions can be answered without Valkey, and a full line says nothing of the next second: neither counts."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return HttpResponse("The database does not answer.\n", "text/plain", 503)
    if not is_warm():
        return HttpResponse("The models are loading.\n", "text/plain", 503)
    return HttpResponse("Ready.\n", "text/plain")
