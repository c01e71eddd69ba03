"""Times each shape through each interface, at a tenth of its size and in full. Fails if one grows past the limit."""

import argparse
import os
import random
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

import airconditioner
from benchmarks.fleets import OPERATORS
from benchmarks.growth import documents, estates, projects

LIMIT = 12


def import_everything():
    """A fixed cost would hide how the rest grows."""
    own = [module.name for module in walk_packages(airconditioner.__path__, "airconditioner.")]
    for name in [*own, *(path.rpartition(".")[0] for path in OPERATORS.values()), "airflow.models.serialized_dag"]:
        if not name.endswith(("__main__", "spark", "remote")):
            import_module(name)


def write(folder, files):
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n")


def costs_by_interface(shape, size, seed, interfaces_of, only):
    from benchmarks.growth.interfaces import cost_of_call

    with TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "input"), Path(scratch, "out")
        cost_of_call(lambda: write(folder, shape(size, random.Random(seed))), out)
        calls = interfaces_of(folder, out, broken=shape is projects.mistakes)
        costs = {}
        for title, call in calls.items():
            if only in title:
                runs = [cost_of_call(call, out)]
                runs += (cost_of_call(call, out) for _ in range(2 if runs[0][0] < 0.5 else 0))
                costs[title] = min(runs)
        return costs


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.growth", description=__doc__)
    parser.add_argument("shapes", nargs="*", default=[""], help="words of the shapes' titles; all by default")
    parser.add_argument("--interface", default="", help="a word of the interfaces' titles; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--verbose", action="store_true", help="show each interface, and not just the worst")
    options = parser.parse_args()
    home = TemporaryDirectory()
    os.environ["AIRFLOW_HOME"] = home.name
    import_everything()
    from benchmarks.growth.interfaces import of_oozie, of_xml, of_yaml

    print("| Input | Slowest | Steepest in time | Steepest in memory |\n| --- | --- | --- | --- |")
    steepest = 0
    for module, interfaces_of in ((projects, of_yaml), (estates, of_oozie), (documents, of_xml)):
        for title, (shape, size) in module.SHAPES.items():
            if not any(word in title for word in options.shapes):
                continue
            small, large = (
                costs_by_interface(shape, n, options.seed, interfaces_of, options.interface) for n in (size // 10, size)
            )
            time, memory = ({name: large[name][at] / small[name][at] for name in large} for at in (0, 1))
            worst = [(max(growth.values()), max(growth, key=growth.get)) for growth in (time, memory) if growth]
            if worst:
                slowest = max(large, key=large.get)
                cells = [f"{slowest}, {large[slowest][0]:.1f} s", *(f"{name}, {by:.1f}x" for by, name in worst)]
                print(f"| {size:,} {title} | {' | '.join(cells)} |", flush=True)
                steepest = max(steepest, *(by for by, _ in worst))
            for name, (seconds, mebibytes) in large.items() if options.verbose else ():
                print(f"    {name:34}{seconds:6.2f} s {time[name]:5.1f}x {mebibytes:5.0f} MiB {memory[name]:5.1f}x")
    sys.exit(f"Something grows more than {LIMIT} times." if steepest > LIMIT else 0)


if __name__ == "__main__":
    main()
