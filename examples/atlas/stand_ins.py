"""Local servers in place of AWS, Slack and the Atlas's own services. They run no Spark job."""

import json
import logging
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.emr.models import emr_backends
from moto.s3.models import s3_backends
from moto.server import ThreadedMotoServer
from werkzeug.serving import make_server

_LOOPBACK = "127.0.0.1"
_REGION = "us-east-1"  # On a local address, moto keeps EMR there whatever is asked for.
SLACK_TOKEN = "T0/B0/made-up-webhook"
API_KEY = "made-up-api-key"


class Aws:
    """moto's server. It leaves steps pending for ever, so `advance` ends them as EMR would."""

    def __init__(self, url: str) -> None:
        self.url = url
        self.s3 = s3_backends[DEFAULT_ACCOUNT_ID]["aws"]
        self._emr = emr_backends[DEFAULT_ACCOUNT_ID][_REGION]
        self.reset()

    def reset(self) -> None:
        self.failing: tuple[str, ...] = ()  # A step fails if its command holds all of these texts.
        self.busy = False  # Meanwhile no step ends.
        self._emr.clusters.clear()
        self.s3.reset()
        for bucket in ("atlas-archives", "atlas-avro"):
            self.s3.create_bucket(bucket, _REGION)

    @property
    def clusters(self) -> list[Any]:
        return list(self._emr.clusters.values())

    def put(self, bucket: str, key: str, size: int) -> None:
        """An object that is listed with this size, and takes no room."""
        self.s3.put_object(bucket, key, b"").contentsize = size

    def put_archives(self, sizes: Mapping[str, int]) -> None:
        for dataset, size in sizes.items():
            self.put("atlas-archives", f"dwca-imports/{dataset}/{dataset}.zip", size)

    def advance(self) -> None:
        """A cluster stays up even after a failure, so only the DAG can have terminated it."""
        for cluster in [] if self.busy else self.clusters:
            stopped = False
            for step in list(cluster.steps):
                if step.state in ("PENDING", "RUNNING"):
                    fails = self.failing and all(text in " ".join(step.args) for text in self.failing)
                    step.state = "CANCELLED" if stopped else "FAILED" if fails else "COMPLETED"
                stopped |= step.state == "FAILED" and step.action_on_failure != "CONTINUE"


def label(cluster: Any) -> tuple[str, str]:
    """The game that started it, and its datasets."""
    tags = {tag["Key"]: tag["Value"] for tag in cluster.tags}
    return tags["operation"], tags["data-resources"]


class Web:
    """Slack, SOLR's Collections API, the registry with its archives, the image service and the dashboard."""

    def __init__(self) -> None:
        self.url = ""
        self.app = Flask(__name__)
        self.app.post(f"/slack/{SLACK_TOKEN}")(self._slack)
        self.app.get("/solr/admin/collections")(self._solr)
        self.app.get("/registry/<kind>/<uid>")(self._registry)
        self.app.get("/archives/<name>")(self._archive)
        self.app.get("/images/ws/facet")(self._images)
        self.app.get("/dashboard/clearCache")(self._dashboard)
        self.reset()

    def reset(self) -> None:
        live = f"biocache-{datetime.now(UTC) - timedelta(days=1):%Y-%m-%d}-00-00"
        self.messages: list[str] = []
        self.aliases = {"biocache": live}
        self.collections: dict[str, dict[str, list[str]]] = {live: {}}  # The nodes of each shard.
        self.records: dict[str, object] = {}  # The registry's, by path.
        self.archives: dict[str, Response] = {}
        self.with_new_images: list[str] = []
        self.dashboard_cleared = False

    def publish(self, dataset: str, archive: Response) -> None:
        self.archives[f"{dataset} v1.zip"] = archive
        url = f"{self.url}/archives/{dataset} v1.zip"
        self.records[f"dataResource/{dataset}"] = {"uid": dataset, "connectionParameters": {"url": url}}

    def _slack(self) -> str:
        self.messages.append(request.get_json()["text"])
        return "ok"

    def _solr(self) -> dict[str, Any]:
        query = request.args
        match query["action"]:
            case "CLUSTERSTATUS":
                collections = {
                    name: {"shards": {shard: {"replicas": dict.fromkeys(nodes)} for shard, nodes in shards.items()}}
                    for name, shards in self.collections.items()
                }
                return {"cluster": {"live_nodes": ["b", "c", "a"], "aliases": self.aliases, "collections": collections}}
            case "CREATE" if query["name"] not in self.collections:
                self.collections[query["name"]] = {f"shard{n + 1}": [] for n in range(int(query["numShards"]))}
            case "ADDREPLICA":
                self.collections[query["collection"]][query["shard"]].append(query["node"])
            case "CREATEALIAS" if query["collections"] in self.collections:
                self.aliases[query["name"]] = query["collections"]
            case "DELETE" if query["name"] not in self.aliases.values():
                del self.collections[query["name"]]
            case "REBALANCELEADERS":
                pass
            case _:
                abort(400)
        return {"responseHeader": {"status": 0}}

    def _registry(self, kind: str, uid: str) -> Any:
        if request.headers.get("Authorization") != API_KEY:
            abort(403)
        return self.records.get(f"{kind}/{uid}") or abort(404)

    def _archive(self, name: str) -> Response:
        if "Authorization" in request.headers:  # The key is for the registry alone.
            abort(400)
        return self.archives.get(name) or abort(404)

    def _images(self) -> dict[str, Any]:
        return {"dataResourceUid": dict.fromkeys(self.with_new_images, 1)}

    def _dashboard(self) -> str:
        self.dashboard_cleared = True
        return "ok"


@contextmanager
def stand_ins() -> Iterator[tuple[Aws, Web]]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with ExitStack() as stack:
        moto = ThreadedMotoServer(_LOOPBACK, port=0, verbose=False)
        moto.start()
        stack.callback(moto.stop)
        aws, web = Aws(f"http://{_LOOPBACK}:{moto.get_host_and_port()[1]}"), Web()
        server = make_server(_LOOPBACK, 0, web.app, threaded=True)
        web.url = f"http://{_LOOPBACK}:{server.port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        ended = threading.Event()
        stack.callback(ended.set)

        def work() -> None:
            while not ended.wait(0.05):
                aws.advance()

        threading.Thread(target=work, daemon=True).start()
        yield aws, web


def settings(aws: Aws, web: Web) -> dict[str, str]:
    """Environment variables that lead Airflow to the stand-ins, and to no account of AWS."""
    variables = json.loads(Path(__file__).with_name("variables.json").read_text()) | {
        "ala_api_key": API_KEY,
        "dashboard_cache_clear_url": f"{web.url}/dashboard/clearCache",
        **{f"{service}_url": f"{web.url}/{service}" for service in ("images", "registry", "solr")},
    }
    connections = {
        "aws_default": {
            "conn_type": "aws",
            "login": "made-up",
            "password": "made-up-secret",
            "extra": {"endpoint_url": aws.url, "region_name": _REGION},
        },
        "slack_default": {"conn_type": "http", "host": f"{web.url}/slack", "password": SLACK_TOKEN},
    }
    return {
        **{f"AIRFLOW_VAR_{name.upper()}": value for name, value in variables.items()},
        **{f"AIRFLOW_CONN_{name.upper()}": json.dumps(fields) for name, fields in connections.items()},
        "AWS_ENDPOINT_URL": aws.url,
        "AWS_ACCESS_KEY_ID": "made-up",
        "AWS_SECRET_ACCESS_KEY": "made-up-secret",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": _LOOPBACK,
    }
