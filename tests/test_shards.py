from collections import Counter

import pytest

from airconditioner import DAGBuilder, TaskTypeException, shards
from airconditioner.shards import shard_of, shards_needed
from tests.support.projects import airconditioner, write, write_project

GAMES = """
    default: {platform: x, default_args: {owner: me, start_date: 2026-01-01}, clusters: [all]}
    source: {clusters: [first]}
    game_{n}: {matrix: {n: [1, 2, 3, 4, 5, 6, 7, 8]}}
    broken: {clusters: [missing]}
"""


@pytest.fixture
def project(tmp_path):
    tasks, clusters = "a: {type: dummy}\nb: {type: dummy}", "first: [a]\nall: [b]"
    return write_project(tmp_path / "yaml", tasks, GAMES, clusters, "b: [{game: source, task: a}]")


@pytest.mark.parametrize("total", [1, 3, 40])
def test_the_shards_together_are_the_project(total, project):
    parts = [DAGBuilder(yaml_path=project).build(target={}, shard=(number, total)) for number in range(total)]

    dags = {dag_id: dag for part in parts for dag_id, dag in part.items()}
    assert sum(map(len, parts)) == len(dags) == 10
    assert "airconditioner-broken" in dags["broken"].tags
    assert all("source.a.__wait" in dags[f"game_{n}"].task_ids for n in range(1, 9))


@pytest.mark.parametrize("shard", [(0, 1), (0, 3), (1, 3), (2, 3)])
def test_a_file_that_breaks_every_game_raises_in_every_shard(shard, project):
    write(project, "tasks.yaml", "a: {type: dummy}\nb: {type: du")
    write(project, "games.yaml", GAMES.replace("broken: {clusters: [missing]}", ""))

    with pytest.raises(TaskTypeException, match="invalid YAML"):
        DAGBuilder(yaml_path=project).build(target={}, shard=shard)


def test_a_worker_gets_its_dag_from_any_shard(project, monkeypatch):
    monkeypatch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "game_1")

    assert [list(DAGBuilder(yaml_path=project).build(target={}, shard=(i, 2))) for i in (0, 1)] == [["game_1"]] * 2


@pytest.mark.parametrize("total", [2, 7, 16])
def test_games_with_similar_names_are_spread_evenly(total):
    sizes = Counter(shard_of(f"game_{n}_{platform}", total) for n in range(2000) for platform in ("ios", "web"))

    assert max(sizes.values()) < 1.25 * 4000 / total


@pytest.mark.parametrize("shard", [(2, 2), (-1, 2), (0, 0), 3, ("0", "2")])
def test_a_shard_that_does_not_exist_is_refused(shard, project):
    with pytest.raises(ValueError, match="from 0 to n - 1"):
        DAGBuilder(yaml_path=project).build(shard=shard)


def test_the_advised_number_of_shards_is_enough():
    fleet = {f"game_{n}": 100 for n in range(1000)}

    advised = shards_needed(fleet, 1)

    assert (advised, shards_needed(fleet, advised), shards_needed(dict(list(fleet.items())[:100]), 1)) == (
        9,
        None,
        None,
    )


def test_check_warns_of_a_file_near_the_time_out_until_it_is_split(project):
    write(project, "games.yaml", GAMES.replace("broken: {clusters: [missing]}", ""))
    slow = f"import {shards.__name__} as shards\nshards._PER_DAG = 2\n"  # Stands for a very large project.
    call = 'from airconditioner import DAGBuilder\nDAGBuilder(yaml_path="yaml").build(target=globals(){})'
    whole, split = (
        write(project.parent, f"{name}.py", slow + call.format(more))
        for name, more in (("whole", ""), ("split", ", shard=(0, 4)"))
    )

    assert "near Airflow's time-outs" in (warned := airconditioner("check", whole).stdout) and "shard=(i, 3)" in warned
    assert airconditioner("check", split, "--strict").returncode == 0
