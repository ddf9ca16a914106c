"""File storage in an S3-compatible bucket, which every machine of an installation shares."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import boto3
import botocore.session
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.credentials import CredentialResolver
from botocore.exceptions import BotoCoreError, ClientError
from botocore.parsers import ResponseParserError
from storages.backends.s3 import S3Storage

from kb.errors import Busy

IN_MEMORY = 5_000_000  # bytes of an open file; more goes to a temporary one
CLIENT = Config(
    # The mode "auto" would ask the instance metadata service for its region.
    defaults_mode="legacy",
    signature_version="s3v4",
    s3={"addressing_style": "path"},
    connect_timeout=3,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 2},
    max_pool_connections=50,
    # Not every compatible server knows the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)

log = logging.getLogger(__name__)


@contextmanager
def _explained() -> Iterator[None]:
    """Busy, so that a request gets a 503 and a job is tried again. The server's own words can repeat the access key."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError, ResponseParserError) as error:
        cause = error.response.get("Error", {}).get("Code") if isinstance(error, ClientError) else type(error).__name__
        log.error("The bucket failed (%s). Check its server, KB_S3_URL and the keys.", cause)
        raise Busy(f"The file storage cannot be used just now ({cause}). Try again.", 503, 5) from None


class BucketStorage(S3Storage):  # type: ignore[misc]
    def __init__(self, **options: str) -> None:
        own = {"client_config": CLIENT, "max_memory_size": IN_MEMORY, "session_profile": None, "security_token": None}
        super().__init__(**own, **options)

    @cached_property
    def connection(self) -> Any:
        """One for all threads, as the library's `bucket` is: a session for each would load S3's description again.

        It uses the given keys, whatever the environment or ~/.aws says.
        """
        fixed = {"profile": None, "config_file": os.devnull, "credentials_file": os.devnull, "csm_enabled": False}
        session = botocore.session.Session({name: (None, None, value, None) for name, value in fixed.items()})
        session.register_component("credential_provider", CredentialResolver([]))
        return boto3.Session(botocore_session=session).resource(
            "s3",
            endpoint_url=self.endpoint_url,
            region_name=self.region_name,
            aws_access_key_id=self.access_key,
            aws_secret_access_key=self.secret_key,
            config=self.client_config,
        )

    @_explained()
    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        # Fetches it now. Inside a parser, a failure would pass for a damaged file.
        try:
            return file.open()
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise FileNotFoundError(name) from None
            raise

    _save = _explained()(S3Storage._save)
    delete = _explained()(S3Storage.delete)
    exists = _explained()(S3Storage.exists)
    listdir = _explained()(S3Storage.listdir)
    size = _explained()(S3Storage.size)
