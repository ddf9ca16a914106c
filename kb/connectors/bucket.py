"""An S3-compatible bucket. boto3 is slow to import, so only a run does it."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import urlsplit

from kb.connectors.credentials import Keys
from kb.connectors.origin import Entry, Inventory, is_skipped
from kb.errors import Problem

PAGE_SIZE = 1000
ATTEMPTS = 2
ELSEWHERE = "The bucket is at another address. Enter that one as the endpoint, with its region."
# A server's own message can repeat the access key, so it is never passed on.
REFUSALS = {
    "AccessDenied": "These keys are not allowed to read it.",
    "AuthorizationHeaderMalformed": "The server expects another region.",
    "InvalidAccessKeyId": "The server does not know this access key.",
    "InvalidObjectState": "The file is archived. Restore it first.",
    "NoSuchBucket": "The server has no bucket of this name.",
    "NoSuchKey": "The file was removed while it was being read.",
    "RequestTimeTooSkewed": "The server’s clock and this machine’s are too far apart.",
    "SignatureDoesNotMatch": "The secret key is wrong.",
}


@dataclass(frozen=True)
class Bucket:
    client: Any
    name: str
    prefix: str

    def list(self) -> Inventory:
        inventory = Inventory()
        tokens: list[str] = []
        while True:
            try:
                with _explained():
                    onward = {"ContinuationToken": tokens[-1]} if tokens else {}
                    page = self.client.list_objects_v2(
                        Bucket=self.name, Prefix=self.prefix, MaxKeys=PAGE_SIZE, **onward
                    )
            except Problem as problem:
                if not tokens:
                    raise
                inventory.gap = f"The list of files broke off. {problem}"
                return inventory
            for found in page.get("Contents", []):
                path = found["Key"].removeprefix(self.prefix)
                if path and not path.endswith("/") and not is_skipped(path):
                    inventory.add(Entry(path, f"{found.get('ETag')}:{found.get('LastModified')}", found["Size"]))
            if page.get("IsTruncated") is False:
                return inventory
            token = page.get("NextContinuationToken")
            if not token or token in tokens:
                inventory.gap = "The server did not send the whole list of files."
                return inventory
            tokens.append(token)

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        with _explained(), closing(self.client.get_object(Bucket=self.name, Key=self.prefix + path)["Body"]) as body:
            yield body


@contextmanager
def connected(endpoint: str, region: str, name: str, prefix: str, keys: Keys) -> Iterator[Bucket]:
    """Uses these keys at this endpoint, whatever the environment or ~/.aws says."""
    import boto3
    import botocore.session
    from botocore.config import Config
    from botocore.credentials import CredentialResolver

    if not (endpoint and keys.access and keys.secret):
        raise Problem("A bucket needs an endpoint and both keys.")
    fixed = {"profile": None, "config_file": os.devnull, "credentials_file": os.devnull, "csm_enabled": False}
    session = botocore.session.Session({setting: (None, None, value, None) for setting, value in fixed.items()})
    session.register_component("credential_provider", CredentialResolver([]))
    config = Config(
        # The mode "auto" would ask the instance metadata service for its region.
        defaults_mode="legacy",
        signature_version="s3v4",
        s3={"addressing_style": "path", "use_accelerate_endpoint": False, "use_dualstack_endpoint": False},
        use_dualstack_endpoint=False,
        use_fips_endpoint=False,
        proxies={},
        connect_timeout=10,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": ATTEMPTS},
        response_checksum_validation="when_required",
    )
    with _explained():
        client = boto3.Session(botocore_session=session).client(
            "s3",
            endpoint_url=endpoint,
            region_name=region or "us-east-1",
            aws_access_key_id=keys.access,
            aws_secret_access_key=keys.secret,
            config=config,
        )

    def stay_at_the_endpoint(request: Any, **_: object) -> None:
        if urlsplit(request.url)[:2] != urlsplit(endpoint)[:2]:
            raise Problem(ELSEWHERE)

    client.meta.events.register("before-send.s3", stay_at_the_endpoint)
    client.meta.events.register_first("needs-retry.s3.ListObjectsV2", _refuse_redirect)
    client.meta.events.register_first("needs-retry.s3.GetObject", _refuse_redirect)
    with closing(client):
        yield Bucket(client, name, prefix)


def _refuse_redirect(response: Any, **_: object) -> None:
    if response is not None and 300 <= response[0].status_code < 400:
        raise Problem(ELSEWHERE)


@contextmanager
def _explained() -> Iterator[None]:
    from botocore.exceptions import BotoCoreError, ClientError, SSLError
    from botocore.parsers import ResponseParserError
    from urllib3.exceptions import HTTPError

    try:
        yield
    except ClientError as error:
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        code = error.response.get("Error", {}).get("Code", "")
        raise Problem(REFUSALS.get(code, f"The server answered with HTTP status {status}.")) from None
    except SSLError:
        raise Problem("No secure connection could be made. Check the endpoint’s certificate.") from None
    except ResponseParserError:
        raise Problem("The endpoint does not answer like an S3 server.") from None
    except (BotoCoreError, HTTPError) as error:
        raise Problem(f"The endpoint cannot be reached, or stopped answering ({type(error).__name__}).") from None
