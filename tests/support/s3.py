"""A local S3 server, and an environment that leads clients there and nowhere else."""

import logging
import os
from contextlib import contextmanager

import pytest


@contextmanager
def s3_server():
    """Gives a client. The server starts without buckets."""
    import boto3
    from moto.core.models import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    s3_backends[DEFAULT_ACCOUNT_ID]["aws"].reset()  # All servers of a process share it.
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    settings = {
        "ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "ACCESS_KEY_ID": "dummy",
        "SECRET_ACCESS_KEY": "dummy",
        "DEFAULT_REGION": "us-east-1",
        "EC2_METADATA_DISABLED": "true",
        "CONFIG_FILE": os.devnull,
        "SHARED_CREDENTIALS_FILE": os.devnull,
    }
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name in [name for name in os.environ if name.upper().startswith(("AWS_", "FSSPEC_"))]:
                patch.delenv(name)
            for name, value in settings.items():
                patch.setenv(f"AWS_{name}", value)
            yield boto3.Session().client("s3")
    finally:
        server.stop()


def put_many(bucket, keys, data=b""):
    """Straight into the server, which is much quicker than a request for each."""
    from moto.core.models import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends

    for key in keys:
        s3_backends[DEFAULT_ACCOUNT_ID]["aws"].put_object(bucket, key, data)
