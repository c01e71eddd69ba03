"""Starts the stand-ins, ingests a few made-up datasets, rebuilds the index, and shows what the stand-ins saw."""

import os
import subprocess
import sys
from pathlib import Path

from examples.atlas.stand_ins import label, settings, stand_ins

SIZES = {"dr1": 2_000_000, "dr2": 900_000_000, "dr3": 7_000_000_000}


def main() -> int:
    with stand_ins() as (aws, web):
        aws.put_archives(SIZES)
        # A secrets backend of the user's would come before our connections.
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "AWS"))}
        run = ["run", str(Path(__file__).parent), "Ingest_all_datasets", "--env", "test"]
        command = [sys.executable, "-m", "airconditioner", *run, "--conf", '{"run_index": "true"}']
        status = subprocess.run(command, env=environment | settings(aws, web)).returncode
        print()
        for cluster in aws.clusters:
            print(f"EMR: {' of '.join(label(cluster))}, {len(cluster.steps)} steps, {cluster.state}")
        print(f"SOLR: the live collection is {web.aliases['biocache']}")
        print(*(f"Slack: {message}" for message in web.messages), sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
