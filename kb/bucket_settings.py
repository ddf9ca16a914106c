"""Reads the settings of the bucket that holds files for several machines."""

import os
import re
from urllib.parse import unquote, urlsplit

from kb.errors import Problem


def read_bucket() -> dict[str, str]:
    """The options of `kb.bucket.BucketStorage`. With none, files stay in the data folder."""
    if not os.environ.get("KB_S3_URL"):
        return {}
    # The message leaves the value out: someone may have put a key in it.
    unclear = Problem(
        "KB_S3_URL must name a server and a bucket, like https://s3.example.com/bucket or …/bucket/prefix."
    )
    try:
        url = urlsplit(os.environ["KB_S3_URL"].strip())
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise unclear
    except ValueError:
        raise unclear from None
    bucket, _, prefix = unquote(url.path).strip("/").partition("/")
    plain_prefix = not prefix or not {"", ".", ".."} & set(prefix.split("/"))
    if "@" in url.netloc or url.query or url.fragment or not (re.fullmatch(r"[\w.-]+", bucket) and plain_prefix):
        raise unclear
    access, secret = (os.environ.get(name, "").strip() for name in ("KB_S3_ACCESS_KEY", "KB_S3_SECRET_KEY"))
    if not (access and secret):
        raise Problem("KB_S3_URL needs KB_S3_ACCESS_KEY and KB_S3_SECRET_KEY.")
    if not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)*", region := os.environ.get("KB_S3_REGION") or "us-east-1"):
        raise Problem(f"KB_S3_REGION must be a region's name, like eu-west-1, not {region!r}.")
    return {
        "endpoint_url": f"{url.scheme}://{url.netloc}",
        "bucket_name": bucket,
        "location": prefix,
        "region_name": region,
        "access_key": access,
        "secret_key": secret,
    }
