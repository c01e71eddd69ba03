"""Loads the same GitHub events row by row and with examples/github_events, into a throw-away PostgreSQL.

Usage: python -m benchmarks.github_events [--events N] [--seed N] [--rounds N]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg2

from tests.scheduler.postgres import postgres

EXAMPLE = Path(__file__).parents[1] / "examples/github_events"
TYPES = ["PushEvent"] * 6 + ["CreateEvent", "WatchEvent", "PullRequestEvent", "IssueCommentEvent"]
WORDS = ["fix", "the", "test", "für", "merge", "branch", "of", '"main"', "into\n", "docs", "add", "🎉", "remove"]
DIGEST = """
    SELECT (SELECT md5(string_agg(a::text, '' ORDER BY id)) FROM actors a),
        (SELECT md5(string_agg(e::text, '' ORDER BY id)) FROM events e), (SELECT count(*) FROM events)
"""


def event(number, rng, actors):
    """In the shape of GitHub's API, and about 1.5 kB."""
    actor = 1000 + int(actors * rng.random() ** 3) * 397  # A few accounts make most events.
    url = f"https://api.github.com/repos/user-{actor}/repo-{rng.randrange(9)}"
    commits = [
        {
            "sha": (sha := f"{rng.getrandbits(160):040x}"),
            "author": {"email": f"user-{actor}@example.com", "name": f"user-{actor}"},
            "message": " ".join(rng.choices(WORDS, k=rng.randrange(3, 40))),
            "distinct": True,
            "url": f"{url}/commits/{sha}",
        }
        for _ in range(rng.randrange(6))
    ]
    return {
        "id": str(37_000_000_000 + number * 20 + rng.randrange(2000) * 20 * (rng.random() < 0.01)),  # Some repeat.
        "type": rng.choice(TYPES),
        "actor": {
            "id": actor,
            "login": f"user-{actor}",
            "display_login": f"user-{actor}",
            "gravatar_id": "",
            "url": f"https://api.github.com/users/user-{actor}",
            "avatar_url": f"https://avatars.githubusercontent.com/u/{actor}?",
        },
        "repo": {"id": rng.getrandbits(29), "name": url.partition("repos/")[2], "url": url},
        "payload": {"push_id": rng.getrandbits(34), "ref": "refs/heads/main", "size": len(commits), "commits": commits},
        "public": True,
        "created_at": "2024-04-08T12:00:00Z",
    }


def write_files(folder, events, per_file, seed):
    rng = random.Random(seed)
    folder.mkdir()
    for first in range(0, events, per_file):
        page = [event(number, rng, events // 4) for number in range(first, min(first + per_file, events))]
        (folder / f"{first:09}.json").write_text(json.dumps(page, ensure_ascii=False), encoding="utf-8")
    return folder


def row_by_row(files, conn_id):
    """The original's way: two statements for each event, with the values pasted in, and one commit."""
    from airflow.providers.postgres.hooks.postgres import PostgresHook

    with closing(PostgresHook(postgres_conn_id=conn_id).get_conn()) as connection:
        cursor = connection.cursor()
        for path in files:
            for row in json.loads(Path(path).read_bytes()):
                actor, skip = row["actor"], "ON CONFLICT (id) DO NOTHING"
                cursor.execute(f"INSERT INTO actors VALUES ({actor['id']}, '{actor['login']}') {skip}")
                cursor.execute(f"INSERT INTO events VALUES ('{row['id']}', '{row['type']}', {actor['id']}) {skip}")
        connection.commit()


def measure_here(way, folder):
    sys.path.append(str(EXAMPLE))
    import event_files
    import event_tables
    from airflow.providers.postgres.hooks.postgres import PostgresHook

    PostgresHook(postgres_conn_id="benchmark").get_conn().close()  # Airflow's start-up is the same for both.
    files = event_files.find_files(folder)
    start = time.perf_counter()
    (event_tables.load if way == "ours" else row_by_row)(files, "benchmark")
    seconds = time.perf_counter() - start
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())  # getrusage counts the parent's too.
    print(json.dumps([seconds, int(peak[1]) / 1024]))


def measure(way, folder, url, *, again=False):
    """Seconds, peak MiB, and a digest of the tables, from a fresh process."""
    with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        if not again:
            cursor.execute("DROP TABLE IF EXISTS events, actors;" + (EXAMPLE / "tables.sql").read_text())
        cursor.execute("CHECKPOINT")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
        environment |= {"AIRFLOW_HOME": str(folder.parent / "airflow"), "AIRFLOW_CONN_BENCHMARK": url}
        environment["AIRFLOW__METRICS__TIMER_UNIT_CONSISTENCY"] = "True"  # Airflow 2.11 warns otherwise.
        command = [sys.executable, "-m", "benchmarks.github_events", "--measure", way, folder]
        printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
        cursor.execute(DIGEST)
        return *json.loads(printed.splitlines()[-1]), cursor.fetchone()


def main(events, seed, rounds):
    with TemporaryDirectory() as scratch, postgres() as url:
        print("| Events x files | Row by row | Ours | Ratio | Ours, second run | Our peak memory |")
        for count, per_file, compared in ((events, 100, True), (events, 10_000, True), (events * 4, 100, False)):
            folder = write_files(Path(scratch, f"{count}-{per_file}"), count, per_file, seed)
            theirs, ours = [], []
            for _ in range(rounds if compared else 1):
                theirs += [measure("theirs", folder, url)] if compared else []
                ours.append(measure("ours", folder, url))
            second = measure("ours", folder, url, again=True)
            assert len({digest for *_, digest in [*theirs, *ours, second]}) == 1, "the tables differ"
            seconds, peak, _ = min(ours)
            peer = f"{min(theirs)[0]:.1f} s | {seconds:.2f} s | {min(theirs)[0] / seconds:.1f}x" if compared else None
            figures = peer or f"| {seconds:.2f} s |"
            print(
                f"| {count:,} x {-(-count // per_file):,} | {figures} | {second[0]:.2f} s | {peak:.0f} MiB |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure_here(*options.measure)
    else:
        main(options.events, options.seed, options.rounds)
