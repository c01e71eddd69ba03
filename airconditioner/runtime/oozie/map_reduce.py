"""The operator for map-reduce, also with streaming and pipes, on Hadoop's `mapred`."""

from __future__ import annotations

import itertools
import json
import re
import time
from collections.abc import Sequence
from typing import Any

from airconditioner.runtime.oozie.action import ClusterAction
from airconditioner.runtime.oozie.clients import jars
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.processes import output_of

_INPUT = ("mapreduce.input.fileinputformat.inputdir", "mapred.input.dir")
_OUTPUT = ("mapreduce.output.fileoutputformat.outputdir", "mapred.output.dir")
_PAUSES = (1, 2, 5, 10, 30)


class MapReduce(ClusterAction):
    """With `counters`, it keeps the job's counters for hadoop:counters."""

    template_fields: Sequence[str] = ("streaming", "pipes", *ClusterAction.template_fields)

    def __init__(
        self,
        *,
        streaming: dict[str, str | list[str]] | None = None,
        pipes: dict[str, str] | None = None,
        counters: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.streaming = streaming
        self.pipes = pipes
        self.counters = counters

    def work(self) -> None:
        self.store_conf({"mapreduce.job.name": f"{self.dag_id}.{self.task_id}", **self.conf, **self._distributed()})
        if self.streaming is not None:
            self.run_program(
                ["mapred", "streaming", "-conf", str(self.conf_file), *self._streaming_options(self.streaming)]
            )
        elif self.pipes is not None:
            self.run_program(["mapred", "pipes", "-conf", str(self.conf_file), *self._pipes_options(self.pipes)])
        else:
            self.run_program(["mapred", "job", "-submit", str(self.conf_file)])
            self._wait()
        if self.counters:
            history = self._ask("-history", self._job(), "-format", "json")
            groups = json.loads(history[history.index("{") :]).get("counters", {})
            self.facts["counters"] = {
                name: {counter["counterName"]: counter["totalValue"] for counter in group}
                for name, group in groups.items()
            }

    def on_kill(self) -> None:
        super().on_kill()
        if "external_id" in getattr(self, "facts", ()):
            self._ask("-kill", self._job())

    def _distributed(self) -> dict[str, str]:
        """The settings behind -libjars, -files and -archives, which `mapred job -submit` does not read."""
        place = self.place
        others = {name: path for name, path in {**place.libraries, **place.files}.items() if not name.endswith(".jar")}
        settings = {
            "tmpjars": ",".join(place.folder.joinpath(jar).as_uri() for jar in jars(self)),
            "tmpfiles": ",".join(f"{path.as_uri()}#{name}" for name, path in others.items()),
            "tmparchives": ",".join(f"{path.as_uri()}#{name}" for name, path in place.archives.items()),
        }
        if whole := self.conf.get("oozie.mapreduce.uber.jar"):
            settings["mapreduce.job.jar"] = place.fetch(whole).as_uri()
        return {name: value for name, value in settings.items() if value}

    def _streaming_options(self, streaming: dict[str, Any]) -> list[str]:
        options = ["-input", self._setting(_INPUT), "-output", self._setting(_OUTPUT)]
        options += (
            word for name in ("mapper", "reducer") if name in streaming for word in (f"-{name}", streaming[name])
        )
        if "record_reader" in streaming:
            options += [
                "-inputreader",
                ",".join([streaming["record_reader"], *streaming.get("record_reader_mapping", ())]),
            ]
        return [*options, *(word for variable in streaming.get("env", ()) for word in ("-cmdenv", variable))]

    def _pipes_options(self, pipes: dict[str, str]) -> list[str]:
        options = dict(pipes)
        if "program" in options:  # The nodes read it from the cluster's file system, so a local one goes there first.
            source, mark, name = options["program"].partition("#")
            if not re.match(r"/|[\w+.-]+:", source):
                store, uri = self.place.remote.locate(f"/tmp/{self.place.scratch.name}")
                (staged := self.place.scratch / "program").mkdir()
                (staged / "program").write_bytes(self.place.fetch(source).read_bytes())
                store.upload(staged, uri)
                options["program"] = f"{uri}/program{mark}{name}"
        return [word for name, value in options.items() for word in (f"-{name}", value)]

    def _wait(self) -> None:
        for attempt in itertools.count():
            state = re.search(r"Job state: (\w+)", self._ask("-status", self._job()))
            if state is None or state[1] in ("FAILED", "KILLED"):
                raise ActionError(
                    f"the job {self._job()} is {state[1] if state else 'unknown to the cluster'}", "JA018"
                )
            if state[1] == "SUCCEEDED":
                return
            time.sleep(_PAUSES[min(attempt, len(_PAUSES) - 1)])

    def _setting(self, names: tuple[str, ...]) -> str:
        found = [self.conf[name] for name in names if name in self.conf]
        if not found:
            raise ActionError(f"a streaming job needs {names[0]} in its configuration")
        return found[0]

    def _job(self) -> str:
        if "external_id" not in self.facts:
            raise ActionError("mapred did not tell the job's id")
        return str(self.facts["external_id"])

    def _ask(self, *arguments: str) -> str:
        return output_of(["mapred", "job", "-conf", str(self.conf_file), *arguments])
