"""What one fleet costs on a running stack."""

import random
import re
import statistics
import time
from collections import defaultdict

WITHOUT_PAUSES = {"dag_processor.min_file_process_interval": 0, "core.min_serialized_dag_update_interval": 0}
_STORED_HASHES = """
    SELECT DISTINCT ON (dag_id) dag_id, dag_hash FROM serialized_dag WHERE dag_id = ANY(%s)
    ORDER BY dag_id, created_at DESC"""
_DONE = "FROM task_instance WHERE state = 'success' AND operator = 'BashOperator' AND dag_id = ANY(%s)"


class Parses:
    """Counts how often each DAG file's result has reached the database."""

    def __init__(self, stack):
        self._stack, self._times = stack, defaultdict(set)
        self.cycles()

    def cycles(self):
        """Of the file that has been parsed least, since this was made."""
        for file, moment in self._stack.query("SELECT fileloc, max(last_parsed_time) FROM dag GROUP BY fileloc"):
            self._times[file].add(moment)
        return min(map(len, self._times.values())) - 1

    def mean_cycles(self):
        return statistics.mean(map(len, self._times.values())) - 1

    def wait(self, cycles):
        for cycle in range(1, cycles + 1):
            self._stack.wait(f"parse cycle {cycle}", lambda cycle=cycle: self.cycles() >= cycle)


def first_load(stack, fleet, settings=None):
    """Starts the stack. Returns the megabytes by which the database grows until it has all DAGs."""
    size = "SELECT pg_database_size(current_database()) / 1e6::float"
    empty = stack.value(size)
    stack.start(settings=settings)
    stack.wait("all DAGs", lambda: stack.value("SELECT count(*) FROM serialized_dag") == len(fleet.games))
    return stack.value(size) - empty


def processor_seconds(stack, meanwhile):
    """The processor's CPU seconds for each parse of all files, over at least two cycles, and what `meanwhile` gave."""
    parses, before = Parses(stack), stack.cpu_seconds("dag-processor")
    result = meanwhile(parses.cycles)
    parses.wait(2)
    return (stack.cpu_seconds("dag-processor") - before) / parses.mean_cycles(), result


def edit_seconds(stack, games, spread, seed, each_look=lambda: None):
    """Edits a param of each game, at random moments of `spread` seconds. The mean wait until the database has it."""
    rng, start = random.Random(seed), time.monotonic()
    due = sorted((start + rng.uniform(0, spread), game) for game in games)
    stored, saved, waits = dict(stack.query(_STORED_HASHES, games)), {}, []

    def all_arrived():
        while due and due[0][0] <= time.monotonic():
            game = due.pop(0)[1]
            _edit(stack.home / "dags", game)
            saved[game] = time.monotonic()
        for game, digest in stack.query(_STORED_HASHES, list(saved)):
            if digest != stored[game]:
                waits.append(time.monotonic() - saved.pop(game))
        each_look()
        return len(waits) == len(games)

    stack.wait("the edits to arrive", all_arrived)
    return statistics.mean(waits)


def task_seconds(stack, game, tasks):
    """The median time from queued to done of a game's first tasks, with no other game running."""
    stack.unpause([game])
    stack.wait("tasks", lambda: stack.value(f"SELECT count(*) {_DONE}", [game]) >= tasks)
    seconds = stack.query(f"SELECT extract(epoch FROM end_date - queued_dttm)::float {_DONE}", [game])
    return statistics.median(value for (value,) in seconds)


def tasks_per_minute(stack, games, seconds):
    """With more work waiting than the workers have slots."""
    stack.unpause(games)
    stack.wait("the first task", lambda: stack.value(f"SELECT count(*) {_DONE}", games))
    running = [game for (game,) in stack.query("SELECT dag_id FROM dag WHERE NOT is_paused")]  # Earlier games too.
    before = stack.value(f"SELECT count(*) {_DONE}", running)
    time.sleep(seconds)
    assert stack.value("SELECT count(*) FROM dag_run WHERE state = 'running'") > len(games) / 4, "the work ran out"
    return (stack.value(f"SELECT count(*) {_DONE}", running) - before) * 60 / seconds


def versions(stack):
    """Airflow rewrites a version in place while no task has used it, so the hashes count too."""
    return set(stack.query("SELECT dag_version_id::text, dag_hash FROM serialized_dag"))


def _edit(folder, game):
    schema = re.compile(rf"schema_{game.rpartition('_')[2]}$", re.MULTILINE)
    for path in [*folder.glob("yaml/games.yaml"), *folder.glob("*.yaml")]:
        text, edits = schema.subn(r"\g<0>_edited", path.read_text())
        if edits:
            (staged := path.with_suffix(".new")).write_text(text)
            staged.replace(path)
            return
    raise LookupError(f"no file has the params of {game}")
