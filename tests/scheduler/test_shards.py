"""Changing the number of shards under a real scheduler."""

from airconditioner.shards import shard_of
from tests.support.projects import write, write_project

from .project import january

GAMES = [f"sharded_{n}" for n in range(4)]
YAML = """
    sharded_{n}:
      matrix: {n: [0, 1, 2, 3]}
      platform: ios
      catchup: true
      clusters: [all]
      default_args: {owner: me, start_date: 2020-01-01, end_date: 2020-01-01}
"""


def test_games_keep_their_history_when_they_move_to_another_file(airflow):
    folder = airflow.home / "dags/sharded"
    write_project(folder / "yaml", games=YAML)

    def split_into(total):
        for number in range(total):
            call = f'DAGBuilder(yaml_path="yaml").build(target=globals(), shard=({number}, {total}))'
            write(folder, f"dags_{number}.py", f"from airconditioner import DAGBuilder  # airflow DAG\n{call}")

    def lies_in_its_shard(game):
        row = airflow.row("dag", game)
        return row["fileloc"].endswith(f"dags_{shard_of(game, 2)}.py") and row.get("is_active", not row.get("is_stale"))

    split_into(1)
    before = {game: airflow.finished(game) for game in GAMES}

    split_into(2)
    airflow.wait("the games to move", lambda: all(map(lies_in_its_shard, GAMES)))
    moved = next(game for game in GAMES if shard_of(game, 2) == 1)
    airflow.trigger(moved, january(1, 6))

    first, second = airflow.finished(moved, 2)
    assert (first, second.state, second.tasks) == (before[moved][0], "success", {"a": "success"})
    assert all(airflow.runs(game)[0] == before[game][0] for game in GAMES)
    for number in range(2):
        (folder / f"dags_{number}.py").unlink()  # They would be parsed for as long as the other tests run.
