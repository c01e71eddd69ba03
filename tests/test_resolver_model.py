"""Random classic projects, built by Airconditioner and by a naive reading of the language."""

import copy
import random
from datetime import UTC, date, datetime, time, timedelta

import pytest

from airconditioner import DAGBuilder, DependencyException, NoTaskException

PROFILES, PLATFORMS = ["default", "small", "large"], ["default", "ios", "web"]


def random_arguments(rng):
    choices = {
        "retries": rng.randrange(1, 99),
        "queue": f"q{rng.randrange(99)}",
        "start_date": date(2026, 1, 1) + timedelta(rng.randrange(100)),
        "end_date": date(2026, 6, 1) + timedelta(rng.randrange(100)),
    }
    return {name: value for name, value in choices.items() if rng.random() < (0.08 if "date" in name else 0.3)}


def random_project(rng):
    def levels(names):
        return [name for name in names if rng.random() < (0.98 if name == "default" else 0.3)]

    def settings(label):
        if rng.random() < 0.08:
            return {"type": "none"}
        return {"type": "bash", "bash_command": label, **random_arguments(rng)}

    names = [f"t{number}" for number in range(rng.randint(2, 8))]
    tasks = {
        name: {
            profile: {platform: settings(f"{name} {profile} {platform}") for platform in levels(PLATFORMS)}
            for profile in levels(PROFILES)
        }
        for name in names
    }
    clusters = {
        f"c{number}": [{name: random_arguments(rng)} for name in rng.sample(names, rng.randint(1, len(names)))]
        for number in range(3)
    }
    dependencies = {
        name: [source if rng.random() < 0.25 else f"({source})" for source in rng.sample(names[:index], min(index, 2))]
        for index, name in enumerate(names)
    }

    def cluster_options(cluster):
        members = [next(iter(member)) for member in clusters[cluster]]
        return {**random_arguments(rng), "exclude": [name for name in members if rng.random() < 0.15]}

    def layer():
        return {
            "default_args": random_arguments(rng),
            "params": {rng.choice("abc"): {rng.choice("xy"): rng.randrange(9)}},
            "clusters": {name: cluster_options(name) for name in rng.sample(list(clusters), rng.randint(0, 2))},
        }

    games = {"default": layer()}
    games["default"]["default_args"].update(owner="me", start_date=date(2026, 2, 1))
    for number in range(3):
        games[f"g{number}"] = {
            **layer(),
            "platform": rng.choice(["ios", "web", "tv"]),
            "profile": rng.choice([*PROFILES, "huge"]),
        }
    return {"games": games, "tasks": tasks, "clusters": clusters, "dependencies": dependencies}


def merged(weaker, stronger):
    if not (isinstance(weaker, dict) and isinstance(stronger, dict)):
        return stronger
    return {**weaker, **{key: merged(weaker.get(key), value) for key, value in stronger.items()}}


def naive(conf, name):
    """The game's params and tasks, or the class of the exception."""
    game = merged(conf["games"]["default"], conf["games"][name])
    tasks = {}
    for cluster, options in game["clusters"].items():
        for task, member in (next(iter(item.items())) for item in conf["clusters"][cluster]):
            if task in options["exclude"] or task in tasks:
                continue
            platforms = conf["tasks"][task].get(game["profile"], conf["tasks"][task].get("default", {}))
            settings = platforms.get(game["platform"], platforms.get("default"))
            if settings is None:
                return NoTaskException
            if settings["type"] != "none":
                layers = [{"retries": 0, "queue": "default"}, game["default_args"], options, member, settings]
                tasks[task] = {
                    key: value
                    for layer in layers
                    for key, value in layer.items()
                    if key in ("retries", "queue", "bash_command")
                }
                tasks[task]["start_date"] = max(layer.get("start_date", date.min) for layer in layers)
                tasks[task]["end_date"] = min(layer.get("end_date", date.max) for layer in layers)
    for task in sorted(tasks):
        listed = conf["dependencies"][task]
        tasks[task]["upstream"] = {source.strip("()") for source in listed} & tasks.keys()
        for source in (source for source in listed if not source.startswith("(")):
            if source not in tasks:
                return DependencyException
            tasks[task]["start_date"] = max(tasks[task]["start_date"], tasks[source]["start_date"])
            tasks[task]["end_date"] = min(tasks[task]["end_date"], tasks[source]["end_date"])
    for task in tasks.values():
        task["start_date"] = datetime.combine(task["start_date"], time.min, UTC)
        task["end_date"] = None if task["end_date"] == date.max else datetime.combine(task["end_date"], time.max, UTC)
    return {**game["params"], "game": name, "platform": game["platform"], "profile": game["profile"]}, tasks


def real_upstream(task):
    """Seen through helper tasks."""
    return {
        found
        for source in task.upstream_list
        for found in (real_upstream(source) if ".__" in source.task_id else [source.task_id])
    }


def observed(dag):
    keys = ("retries", "queue", "bash_command", "start_date", "end_date")
    tasks = [task for task in dag.tasks if ".__" not in task.task_id]
    return dag.params.dump(), {
        task.task_id: {**{key: getattr(task, key) for key in keys}, "upstream": real_upstream(task)} for task in tasks
    }


@pytest.mark.parametrize("first_seed", range(0, 300, 100))
def test_random_projects_mean_what_the_language_says(first_seed):
    outcomes = set()
    for seed in range(first_seed, first_seed + 100):
        conf = random_project(random.Random(seed))
        untouched = copy.deepcopy(conf)
        together = DAGBuilder(conf=conf)
        expected = {game: naive(conf, game) for game in ("g0", "g1", "g2")}
        healthy = [game for game, outcome in expected.items() if isinstance(outcome, tuple)]
        assert {game: observed(dag) for game, dag in together.build(healthy).items()} == {
            game: expected[game] for game in healthy
        }, seed
        for game in expected.keys() - healthy:
            with pytest.raises(expected[game]):
                together.build([game])
        assert conf == untouched
        outcomes.update(tuple if game in healthy else expected[game] for game in expected)
    assert outcomes == {tuple, NoTaskException, DependencyException}
