"""Seeded fleets of DAGs, written with equal graphs for Airconditioner and for each of its peers."""

import random
from dataclasses import dataclass
from pathlib import Path

import yaml

OPERATORS = {
    "bash": "airflow.providers.standard.operators.bash.BashOperator",
    "dummy": "airflow.providers.standard.operators.empty.EmptyOperator",
    "sql_sensor": "airflow.providers.common.sql.sensors.sql.SqlSensor",
    "sql": "airflow.providers.common.sql.operators.sql.SQLExecuteQueryOperator",
}
MIX = {"bash": 5, "dummy": 1, "sql_sensor": 1, "sql": 3}
OURS, PEER = "Airconditioner", "dag-factory"
PLATFORMS = ["ios", "android", "web"]
CLUSTER_SIZE = 10
DEFAULT_ARGS = {"owner": "analytics", "start_date": "2025-01-01", "retries": 2}
_DEFAULT_ARGS_IN_PYTHON = f"{{**{DEFAULT_ARGS!r}, 'start_date': datetime(2025, 1, 1)}}"


@dataclass
class Fleet:
    """`tasks` has settings by task and platform. Each game takes a different choice of the clusters."""

    games: dict
    tasks: dict
    clusters: dict
    upstream: dict

    def tasks_of(self, game):
        """Each task of a game with its type, arguments and upstream tasks."""
        spec = self.games[game]
        names = [name for cluster in spec["clusters"] for name in self.clusters[cluster]]
        present = set(names)
        for name in names:
            settings = dict(self.tasks[name].get(spec["platform"], self.tasks[name]["default"]))
            yield name, settings.pop("type"), settings, [source for source in self.upstream[name] if source in present]

    def params_of(self, game):
        spec = self.games[game]
        return {**spec["params"], "game": game, "platform": spec["platform"], "profile": "default"}


def make_fleet(dags, tasks_per_dag, seed, *, shared=True, mix=MIX):
    """With `shared`, the games draw on one pool of tasks; without, no two games have a task in common."""
    rng = random.Random(seed)
    per_game = max(1, tasks_per_dag // CLUSTER_SIZE)
    pool = per_game + (per_game // 2 if dags > 1 else 0) if shared else per_game * dags
    clusters = {f"cluster_{c}": [f"task_{c}_{t}" for t in range(CLUSTER_SIZE)] for c in range(pool)}
    tasks, upstream, earlier = {}, {}, []
    for name in (name for members in clusters.values() for name in members):
        variants = ["default", *rng.sample(PLATFORMS, rng.choice([0, 0, 0, 1]))]
        kind = rng.choices(list(mix), weights=list(mix.values()))[0]
        tasks[name] = {variant: _settings(kind, f"{name}_{variant}", rng) for variant in variants}
        upstream[name] = sorted(rng.sample(earlier[-20:], min(len(earlier), rng.choice([1, 1, 2, 3]))))
        earlier.append(name)
    games = {}
    for number in range(dags):
        chosen = (
            sorted(rng.sample(range(pool), per_game)) if shared else range(number * per_game, (number + 1) * per_game)
        )
        games[f"game_{number}"] = {
            "platform": rng.choice(PLATFORMS),
            "params": {"app_id": rng.randrange(10**6), "schema": f"schema_{number}"},
            "clusters": [f"cluster_{c}" for c in chosen],
        }
    return Fleet(games, tasks, clusters, upstream)


def _settings(kind, label, rng):
    query = f"SELECT COUNT(*) FROM {{{{ params.schema }}}}.{label} WHERE day = '{{{{ ds }}}}'"
    arguments = {
        "bash": {"bash_command": f"run_job {label} --game {{{{ params.game }}}} --day {{{{ ds }}}}"},
        "dummy": {},
        "sql_sensor": {"conn_id": "warehouse", "sql": query},
        "sql": {"conn_id": "warehouse", "sql": query},
    }[kind]
    return {"type": kind, **arguments, **({"priority_weight": rng.randint(2, 9)} if rng.random() < 0.2 else {})}


def write_airconditioner(fleet, folder: Path, files=1):
    cluster_of = {name: cluster for cluster, members in fleet.clusters.items() for name in members}
    dependencies = {
        name: [source if cluster_of[source] == cluster_of[name] else f"({source})" for source in sources]
        for name, sources in fleet.upstream.items()
        if sources
    }
    _dump(folder / "yaml/games.yaml", {"default": {"catchup": False, "default_args": DEFAULT_ARGS}, **fleet.games})
    _dump(folder / "yaml/tasks.yaml", {name: {"default": variants} for name, variants in fleet.tasks.items()})
    _dump(folder / "yaml/clusters.yaml", fleet.clusters)
    _dump(folder / "yaml/dependencies.yaml", dependencies)
    for number in range(files):
        (folder / f"dags_{number}.py").write_text(
            "from airconditioner import DAGBuilder  # airflow DAG\n"
            f'DAGBuilder(yaml_path="yaml").build(target=globals(), shard=({number}, {files}))\n'
        )


def write_dag_factory(fleet, folder: Path, files=1):
    """Each DAG file reads a YAML file of its own, with an equal share of the games."""
    for number in range(files):
        config = {"default": {"schedule": "@daily", "catchup": False, "default_args": DEFAULT_ARGS}}
        for game in list(fleet.games)[number::files]:
            config[game] = {"params": fleet.params_of(game), "tasks": _specs(fleet, game)}
        _dump(path := folder / f"fleet_{number}.yaml", config)
        (folder / f"dags_{number}.py").write_text(
            "from dagfactory import load_yaml_dags  # airflow DAG\n"
            f"load_yaml_dags(globals_dict=globals(), config_filepath={str(path)!r})\n"
        )


def write_gusty(fleet, folder: Path):
    """A folder for each DAG and a file for each task. A worker builds only its DAG, as gusty's manual advises."""
    for game in fleet.games:
        _dump(folder / "fleet" / game / "METADATA.yml", {"params": fleet.params_of(game)})
        for name, spec in _specs(fleet, game).items():
            _dump(folder / "fleet" / game / f"{name}.yml", spec)
    (folder / "dags_0.py").write_text(
        "from datetime import datetime\nfrom airflow.sdk import get_parsing_context  # DAG\nimport gusty\n"
        f"gusty.create_dags({str(folder / 'fleet')!r}, globals(), current_dag_id=get_parsing_context().dag_id,"
        f" latest_only=False, schedule='@daily', catchup=False, default_args={_DEFAULT_ARGS_IN_PYTHON})\n"
    )


def write_yaml_importer(fleet, folder: Path):
    """Airflow's own format, with a file for each DAG."""
    for game in fleet.games:
        tasks = []
        for name, kind, arguments, sources in fleet.tasks_of(game):
            weight = {key: arguments.pop(key) for key in arguments.keys() & {"priority_weight"}}
            given = {key: {"$t": value} if "{{" in value else value for key, value in arguments.items()}
            tasks.append(
                {"id": name, "uses": OPERATORS[kind], "extends": ["all"], "needs": sources, "with": given, **weight}
            )
        document = {
            "$schema": "https://airflow.apache.org/schemas/dag/2026-10-30.json",
            "dag_id": game,
            "schedule": "@daily",
            "catchup": False,
            "start_date": DEFAULT_ARGS["start_date"],
            "params": fleet.params_of(game),
            "templates": {"all": {key: DEFAULT_ARGS[key] for key in ("owner", "retries")}},
        }
        _dump(folder / f"{game}.yaml", {**document, "tasks": tasks})


def _specs(fleet, game):
    return {
        name: {"operator": OPERATORS[kind], **arguments, **({"dependencies": sources} if sources else {})}
        for name, kind, arguments, sources in fleet.tasks_of(game)
    }


def write_plain_python(fleet, folder: Path):
    """A file for each DAG, as people write them."""
    folder.mkdir(parents=True)
    for game in fleet.games:
        lines = ["from datetime import datetime", "from airflow.sdk import DAG"]
        lines += ["from {} import {}".format(*path.rsplit(".", 1)) for path in OPERATORS.values()]
        arguments = f"default_args={_DEFAULT_ARGS_IN_PYTHON}, params={fleet.params_of(game)!r}"
        lines.append(f"with DAG({game!r}, schedule='@daily', catchup=False, {arguments}) as {game}:")
        for name, kind, settings, sources in fleet.tasks_of(game):
            keywords = "".join(f", {key}={value!r}" for key, value in settings.items())
            lines.append(f"    {name} = {OPERATORS[kind].rpartition('.')[2]}(task_id={name!r}{keywords})")
            lines += [f"    [{', '.join(sources)}] >> {name}"] if sources else []
        (folder / f"{game}.py").write_text("\n".join(lines) + "\n")


WRITERS = {
    OURS: write_airconditioner,
    PEER: write_dag_factory,
    "Airflow's importer": write_yaml_importer,
    "gusty": write_gusty,
    "plain Python": write_plain_python,
}


def _dump(path, data):
    class WithoutAliases(yaml.CSafeDumper):
        def ignore_aliases(self, _):
            return True

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.dump(data, Dumper=WithoutAliases, sort_keys=False, width=200))
