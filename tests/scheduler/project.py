"""A folder of YAML and its two-line file, in the dags folder of a running Airflow."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from textwrap import dedent

from .stack import CACHE_TIME, Airflow

BROKEN = "airconditioner-broken"
_DAG_FILE = """\
from airconditioner import DAGBuilder  # airflow DAG
DAGBuilder(yaml_path="yaml").build(target=globals())
"""
# Unless it says otherwise, a game has one scheduled run, made as soon as Airflow sees it.
_DEFAULT = """\
default:
  platform: ios
  catchup: true
  data_interval: true
  default_args: {owner: studio, start_date: 2020-01-01, end_date: 2020-01-01}
"""


def january(day: int, hour: int = 0) -> datetime:
    return datetime(2020, 1, day, hour, tzinfo=UTC)


class Project:
    """In the YAML, `SIGNALS` stands for a folder through which the tasks and the test talk."""

    def __init__(self, airflow: Airflow, name: str, *, games: str, **files: str) -> None:
        self._airflow, self._name = airflow, name
        self._folder = airflow.home / "dags" / name
        self.signals = airflow.home / "signals" / name
        self.signals.mkdir(parents=True)
        (self._folder / "yaml").mkdir(parents=True)
        for kind, text in {"games": _DEFAULT + dedent(games), **files}.items():
            self._write(f"yaml/{kind}.yaml", dedent(text).replace("SIGNALS", str(self.signals)))
        self._write("dags.py", _DAG_FILE)

    def signal(self, name: str) -> None:
        (self.signals / name).touch()

    def edit(self, kind: str, old: str, new: str) -> None:
        text = (self._folder / f"yaml/{kind}.yaml").read_text()
        assert old in text
        self._write(f"yaml/{kind}.yaml", text.replace(old, new))

    def import_errors(self) -> list[str]:
        sql = "SELECT stacktrace FROM import_error WHERE filename LIKE %s"
        return [trace for (trace,) in self._airflow.query(sql, f"%{self._name}/dags.py")]

    def wait_for_signal(self, name: str) -> None:
        self._airflow.wait(f"the signal {name}", (self.signals / name).exists)

    def wait_until_broken(self, *games: str) -> None:
        self._airflow.wait(f"{games} to break", lambda: all(BROKEN in self._airflow.tags(game) for game in games))

    def wait_until_mended(self, *games: str) -> None:
        self._airflow.wait(f"{games} to mend", lambda: all(BROKEN not in self._airflow.tags(game) for game in games))

    def wait_until_at_rest(self, *games: str) -> None:
        """Until no run is in flight, and the scheduler will read the games afresh when it next needs them."""

        def at_rest() -> bool:
            since = datetime.now(UTC) - CACHE_TIME
            return all(run.ended and run.ended < since for game in games for run in self._airflow.runs(game))

        self._airflow.wait(f"{games} to be at rest", at_rest)

    @contextmanager
    def between_parses(self) -> Iterator[None]:
        """Meanwhile the workers see changes, and the scheduler does not."""
        (self._folder / "hold").touch()
        try:
            self._airflow.wait("the parser to be held", (self._folder / "held").exists)
            yield
        finally:
            (self._folder / "hold").unlink()

    def _write(self, name: str, text: str) -> None:
        """In one step, so that no parse sees half a file."""
        draft = self._folder / "draft"
        draft.write_text(text)
        draft.replace(self._folder / name)
