"""The bases of the operators for Oozie's actions."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from airconditioner.diagnostics import Misread, install_extra
from airconditioner.oozie import limits
from airconditioner.oozie.basics import to_configuration
from airconditioner.oozie.fs_operations import kind_of
from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.hooks import Fail
from airconditioner.runtime.oozie import outcomes
from airconditioner.runtime.oozie.job_properties import check_params, concealed
from airconditioner.runtime.oozie.operations import carry_out
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.processes import Process
from airconditioner.runtime.oozie.stores import Files
from airconditioner.runtime.oozie.workplace import Workplace


class Action(BaseOperator):
    """Records how it ended, for the wf: functions. Its output is what it captured.

    `blocked_by` lists what the conversion could not carry over; the task fails until it is removed.
    """

    template_fields: Sequence[str] = ()
    statuses = ("OK", "ERROR")  # What wf:actionExternalStatus gives.
    ui_color = "#e8f0fe"

    def __init__(self, *, blocked_by: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.blocked_by = blocked_by or []

    def execute(self, context: Any) -> dict[str, str] | None:
        self.facts: dict[str, Any] = {}
        try:
            if self.blocked_by:
                raise Fail(f"{'; '.join(self.blocked_by)}. Then remove 'blocked_by' from the task")
            check_params(context)
            captured = self.act(context)
        except BaseException as error:
            outcomes.record(context, self.facts, error)
            raise
        outcomes.record(context, self.facts)
        return captured

    def act(self, context: Any) -> dict[str, str] | None:
        raise NotImplementedError


class ClusterAction(Action):
    """An action with a configuration and a working directory. `application` is the folder of its own files."""

    template_fields: Sequence[str] = (
        "name_node",
        "resource_manager",
        "prepare",
        "job_xml",
        "configuration",
        "files",
        "archives",
    )
    statuses = ("SUCCEEDED", "FAILED/KILLED")

    def __init__(
        self,
        *,
        application: str = ".",
        name_node: str | None = None,
        resource_manager: str | None = None,
        prepare: list[dict[str, str]] | None = None,
        job_xml: list[str] | None = None,
        configuration: dict[str, str] | None = None,
        files: list[str] | None = None,
        archives: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        for operation in prepare or ():
            kind_of(operation)
        self.application = application
        self.name_node = name_node
        self.resource_manager = resource_manager
        self.prepare = prepare
        self.job_xml = job_xml
        self.configuration = configuration
        self.files = files
        self.archives = archives

    def act(self, context: Any) -> dict[str, str] | None:
        self.facts.update({"tracker_uri": self.resource_manager} if self.resource_manager else {})
        with TemporaryDirectory(prefix="airconditioner-", ignore_cleanup_errors=True) as scratch:
            self.conf_file = Path(scratch, "action.xml")
            self.store_conf({})
            self.place = Workplace(Path(scratch), self.dag, self.application, Files(self.name_node, self.conf_file))
            self.store_conf(self._merged_conf(context))
            self.set_up()
            return self.work()

    def set_up(self) -> None:
        self.place.fill(self.files or [], self.archives or [])  # First, as a missing file must not cost any data.
        for operation in self.prepare or ():
            carry_out(operation, self.place.remote)

    def work(self) -> dict[str, str] | None:
        raise NotImplementedError

    def store_conf(self, conf: dict[str, str]) -> None:
        self.conf = conf
        self.conf_file.write_text(to_configuration(conf), encoding="utf-8")

    def run_program(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None, *, capture: bool = False
    ) -> str:
        """Returns its standard output, if that is captured."""
        self.log.info("Running %s", shlex.join(map(concealed, command)))
        kept: list[str] = []
        size, last_complaint = 0, ""

        def read(line: str, is_output: bool) -> None:
            nonlocal size, last_complaint
            self.log.info("%s", concealed(line.rstrip("\n")))
            self.notice(line)
            last_complaint = line.strip() if line.strip() and not is_output else last_complaint
            size += len(line) * (capture and is_output)
            kept.extend([line] if capture and is_output and size <= limits.CAPTURED_BYTES else [])

        self._process = Process(
            command, self.place.folder, {"OOZIE_ACTION_CONF_XML": str(self.conf_file), **(environment or {})}
        )
        if status := self._process.wait(read):
            raise self._process.failure(status, last_complaint[:500])
        check_size(size)
        return "".join(kept)

    def notice(self, line: str) -> None:
        if job := re.search(r"(?:Running job:|Created job|Starting Job =|HadoopJobId:) (job_\w+)", line):
            self.facts["external_id"] = job[1]
            self.facts["jobs"] = list(dict.fromkeys([*self.facts.get("jobs", ()), job[1]]))

    def on_kill(self) -> None:
        if process := getattr(self, "_process", None):
            process.stop()

    def _merged_conf(self, context: Any) -> dict[str, str]:
        cluster = {
            "fs.defaultFS": self.name_node if re.match(r"file:|[\w+.-]+://[^/]", self.name_node or "") else None,
            "yarn.resourcemanager.address": self.resource_manager,
        }
        conf: dict[str, str | None] = {}
        for written in self.job_xml or ():
            conf.update(self._job_xml(self.place.fetch(written), context))
        for name, value in (self.configuration or {}).items():
            conf[self.render_template(name, context) if "{{" in name else name] = value
        return {name: str(value).strip() for name, value in {**conf, **cluster}.items() if value}

    def _job_xml(self, path: Path, context: Any) -> dict[str, str]:
        from airconditioner.oozie.late_files import templates_of

        try:
            return {name: self.render_template(value, context) for name, value in templates_of(path).items()}
        except Misread as misread:
            raise ActionError(f"{misread.problem.place}: {misread.problem.message}", "EL_ERROR") from None


def check_size(size: int) -> None:
    if size > limits.CAPTURED_BYTES:
        raise ActionError(
            f"the captured output is past the limit of {limits.CAPTURED_BYTES:,} bytes; log to standard error"
        )


def captured(output: str) -> dict[str, str]:
    import javaproperties

    check_size(len(output))
    return javaproperties.loads(output)


def missing_provider(name: str) -> ActionError:
    remedy = install_extra("oozie", f"apache-airflow-providers-{name}")
    return ActionError(f"Airflow's {name} provider is not installed; {remedy}")
