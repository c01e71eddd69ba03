"""The operators for shell, java, git and fs, which all work on the worker itself."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from airconditioner.oozie.fs_operations import kind_of
from airconditioner.runtime.oozie.action import Action, ClusterAction, captured
from airconditioner.runtime.oozie.macros import workflow_id
from airconditioner.runtime.oozie.operations import carry_out
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.processes import output_of


class Shell(ClusterAction):
    """Each item of `env` is NAME=value."""

    template_fields: Sequence[str] = ("executable", "arguments", "env", *ClusterAction.template_fields)

    def __init__(
        self,
        *,
        executable: str,
        arguments: list[str] | None = None,
        env: list[str] | None = None,
        capture_output: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.executable = executable
        self.arguments = arguments
        self.env = env
        self.capture_output = capture_output

    def work(self) -> dict[str, str] | None:
        environment = {"PATH": f".:{os.environ.get('PATH', os.defpath)}", **assignments(self.env, "env-var")}
        output = self.run_program([self._program(), *(self.arguments or ())], environment, capture=self.capture_output)
        return captured(output) if self.capture_output else None

    def _program(self) -> str:
        """Oozie starts the last part of the path, which the action's files provide."""
        name = Path(self.executable).name
        places = (self.place.folder / name, self.place.folder / self.executable)
        return next((str(path) for path in places if path.is_file()), name)


class Java(ClusterAction):
    """`java_options` is split as a shell would, since YARN hands it to one."""

    template_fields: Sequence[str] = ("main_class", "java_options", "arguments", *ClusterAction.template_fields)

    def __init__(
        self,
        *,
        main_class: str,
        java_options: str = "",
        arguments: list[str] | None = None,
        capture_output: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.main_class = main_class
        self.java_options = java_options
        self.arguments = arguments
        self.capture_output = capture_output

    def act(self, context: Any) -> dict[str, str] | None:
        self._job_id = workflow_id(context)
        return super().act(context)

    def work(self) -> dict[str, str] | None:
        output = self.place.scratch / "output.properties"
        of_hadoop = [output_of(["hadoop", "classpath"]).strip()] if shutil.which("hadoop") else []
        class_path = [".", "./*", *of_hadoop, *filter(None, [os.environ.get("CLASSPATH")])]
        own = [f"-Doozie.action.conf.xml={self.conf_file}", f"-Doozie.action.output.properties={output}"]
        own += [f"-Doozie.job.id={self._job_id}", f"-Doozie.action.id={self._job_id}@{self.task_id}"]
        command = ["java", *own, *shlex.split(self.java_options), self.main_class, *(self.arguments or ())]
        self.run_program(command, {"CLASSPATH": os.pathsep.join(class_path)})
        if not self.capture_output:
            return None
        return captured(output.read_text(encoding="utf-8", errors="replace")) if output.exists() else {}


class Git(ClusterAction):
    template_fields: Sequence[str] = ("repository", "destination", "branch", "key_path", *ClusterAction.template_fields)

    def __init__(
        self,
        *,
        repository: str,
        destination: str,
        branch: str | None = None,
        key_path: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.repository = repository
        self.destination = destination
        self.branch = branch
        self.key_path = key_path

    def work(self) -> None:
        store, uri = self.place.remote.locate(self.destination)
        clone, environment = self.place.scratch / "clone", {"GIT_TERMINAL_PROMPT": "0"}
        if self.key_path:
            key = Path(shutil.copyfile(self.place.fetch(self.key_path), self.place.scratch / "key"))
            key.chmod(0o600)
            environment["GIT_SSH_COMMAND"] = shlex.join(["ssh", "-i", str(key), "-o", "IdentitiesOnly=yes"])
        branch = [f"--branch={self.branch}"] if self.branch else []
        self.run_program(["git", "clone", *branch, "--", self.repository, str(clone)], environment)
        server, at, rest = self.repository.partition("@")
        if at and server.count(":") > 1:  # The clone would keep the password.
            self.run_program(
                ["git", "-C", str(clone), "remote", "set-url", "origin", f"{server.rpartition(':')[0]}@{rest}"]
            )
        store.upload(clone, uri)


class Fs(ClusterAction):
    """Each operation is written like {move: source, target: folder}."""

    template_fields: Sequence[str] = ("operations", *ClusterAction.template_fields)
    statuses = Action.statuses

    def __init__(self, *, operations: list[dict[str, str]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for operation in operations:
            kind_of(operation)
        self.operations = operations

    def work(self) -> None:
        for operation in self.operations:
            self.log.info("%s", operation)
            carry_out(operation, self.place.remote)


def assignments(written: Sequence[str] | None, noun: str) -> dict[str, str]:
    for text in written or ():
        if "=" not in text:
            raise ActionError(f"the {noun} {text!r} is not NAME=value")
    return dict(text.split("=", 1) for text in written or ())
