"""Times `airconditioner xml-to-avro` beside its peers, as whole commands, and prints a table.

It stops unless the plain script writes the very same records, and Spark's reader as many.
"""

import argparse
import hashlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import fastavro
import shapes

HERE = Path(__file__).parent
OURS = [sys.executable, "-m", "airconditioner", "xml-to-avro"]
COMMANDS = {
    "plain": [sys.executable, HERE / "plain.py"],
    "ours": OURS,
    "spark": [sys.executable, HERE / "spark_reader.py"],
    "ours on spark": [*OURS, "--engine", "spark"],
}


class Layout(NamedTuple):
    name: str
    files: int
    size: int
    compressed: bool = False


class Timing(NamedTuple):
    seconds: float
    cpu: float
    peak: float
    printed: str


def timed(command, folder, output):
    """The peak is that of the largest process."""
    shutil.rmtree(output, ignore_errors=True)
    arguments = [*command, "item", folder / "schema.avsc", folder / "xml", output]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        began = time.perf_counter()
        process = subprocess.Popen(arguments, stdout=out, stderr=log, env={**os.environ, "SPARK_LOCAL_IP": "127.0.0.1"})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        out.seek(0)
        log.seek(0)
        assert status == 0, log.read()[-3000:]
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read())


def contents(output):
    """The number of records, and a digest of them."""
    count, digest = 0, hashlib.sha256()
    for part in sorted(output.glob("part-*.avro")):
        with part.open("rb") as file:
            for record in fastavro.reader(file):
                count += 1
                digest.update(repr(record).encode())
    return count, digest.hexdigest()


def compare(folder, names, repeats):
    """The contestants take turns, and each one's best time counts."""
    runs = [{name: timed(COMMANDS[name], folder, folder / name) for name in names} for _ in range(repeats)]
    found = {name: contents(folder / name) for name in names}
    for name in names:
        same = found[name][0] == found["ours"][0] if name == "spark" else found[name] == found["ours"]
        assert same and found[name][0], found
    return {name: min(run[name] for run in runs) for name in names}


def against_the_script(folder, repeats):
    plain, ours = compare(folder, ["plain", "ours"], repeats).values()
    ratios = f"**{plain.seconds / ours.seconds:.1f}x** | {plain.cpu / ours.cpu:.1f}x"
    return f"{ours.seconds:.2f} s | {plain.seconds:.2f} s | {ratios} | {ours.peak:.0f} MiB"


def against_spark(folder, repeats):
    ours, on_spark, spark = compare(folder, ["ours", "ours on spark", "spark"], repeats).values()
    running = float(spark.printed.split()[-1])
    ratios = f"{spark.seconds / ours.seconds:.1f}x ({running / ours.seconds:.1f}x)"
    return f"{ours.seconds:.1f} s | {on_spark.seconds:.1f} s | {spark.seconds:.1f} s ({running:.1f} s) | {ratios}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--megabytes", type=int, default=200, help="the size of the large file")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--spark", action="store_true", help="compare with Spark's reader instead")
    options = parser.parse_args()
    large = Layout(f"one file, {options.megabytes:,} MB", 1, options.megabytes * 10**6)
    cases = [
        (layout, shape)
        for layout in (large, Layout("20,000 files, 60 MB", 20_000, 60 * 10**6))
        for shape in shapes.SCHEMAS
    ]
    if options.spark:
        print("| Input | Records | Local engine | Spark engine | Spark's reader | Reader / local engine |")
    else:
        cases += [(large._replace(name=f"{large.name}, gzipped", compressed=True), shapes.nested)]
        cases += [(Layout("one file, 10 kB", 1, 10_000), shapes.nested)]
        print("| Input | Records | Airconditioner | Plain script | Ratio | Ratio of CPU time | Peak per process |")
    for layout, shape in cases:
        with tempfile.TemporaryDirectory() as name:
            shapes.write(Path(name), shape, random.Random(options.seed), *layout[1:])
            row = (against_spark if options.spark else against_the_script)(Path(name), options.repeats)
            print(f"| {layout.name} | {shape.__name__} | {row} |", flush=True)


if __name__ == "__main__":
    main()
