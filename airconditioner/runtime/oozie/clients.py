"""The operators for pig, hive, hive2, sqoop and distcp, on the clients that a Hadoop edge node has.

Airflow's providers for Hive and Pig split their options at spaces, so they could not keep a value whole.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from airconditioner.oozie.basics import to_properties
from airconditioner.oozie.values import truth
from airconditioner.runtime.oozie.action import ClusterAction
from airconditioner.runtime.oozie.macros import user
from airconditioner.runtime.oozie.programs import assignments


class _Script(ClusterAction):
    """Each of the `variables` is NAME=value."""

    template_fields: Sequence[str] = ("script", "query", "variables", "arguments", *ClusterAction.template_fields)

    def __init__(
        self,
        *,
        script: str | None = None,
        query: str | None = None,
        variables: list[str] | None = None,
        arguments: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if (script is None) == (query is None):
            raise ValueError("give either a script or a query")
        self.script = script
        self.query = query
        self.variables = variables
        self.arguments = arguments

    def options(self, variable_flag: str, script_flag: str) -> list[str]:
        script = self.place.own_or_fetched(self.script) if self.script else self.place.scratch / "query"
        if not self.script:
            script.write_text(f"{self.query}\n", encoding="utf-8")
        return [
            *_flagged(variable_flag, assignments(self.variables, "param")),
            *(self.arguments or ()),
            script_flag,
            str(script),
        ]


class Pig(_Script):
    def work(self) -> None:
        properties = self.place.scratch / "pig.properties"
        properties.write_text(to_properties(self.conf))
        command = ["pig", "-propertyFile", str(properties), *self.options("-param", "-file")]
        self.run_program(command, {"PIG_CLASSPATH": ":".join(jars(self))})


class Hive(_Script):
    def work(self) -> None:
        extra = ["--auxpath", ",".join(jars(self))] if jars(self) else []
        self.run_program(["hive", *extra, *_flagged("--hiveconf", self.conf), *self.options("--hivevar", "-f")])


class Hive2(_Script):
    template_fields: Sequence[str] = ("jdbc_url", "password", *_Script.template_fields)

    def __init__(self, *, jdbc_url: str, password: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.jdbc_url = jdbc_url
        self.password = password

    def act(self, context: Any) -> dict[str, str] | None:
        self._user = user(context)
        return super().act(context)

    def work(self) -> None:
        url, principal = self.jdbc_url, self.conf.get("hive2.server.principal")
        if principal and "principal=" not in url:
            session, mark, rest = url.partition("?" if "?" in url else "#")
            url = f"{session};principal={principal}{mark}{rest}"
        login = ["-u", url, "-n", self._user]
        if self.password:  # In a file, where no list of processes shows it.
            (self.place.scratch / "password").write_text(self.password, encoding="utf-8")
            login += ["-w", str(self.place.scratch / "password")]
        # The server refuses most settings, so it gets none but the queue.
        queue = {name: value for name, value in self.conf.items() if name.endswith(("queue.name", "queuename"))}
        self.run_program(["beeline", *login, *_flagged("--hiveconf", queue), *self.options("--hivevar", "-f")])


class Sqoop(ClusterAction):
    """`command` is split at spaces; `arguments` stay whole."""

    template_fields: Sequence[str] = ("command", "arguments", *ClusterAction.template_fields)

    def __init__(self, *, command: str = "", arguments: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.command = command
        self.arguments = arguments

    def work(self) -> None:
        split = shlex.split if truth(self.conf.get("oozie.action.sqoop.shellsplitter")) else str.split
        words = [*split(self.command), *(self.arguments or ())]
        tool, *rest = words[1:] if len(words) > 1 and words[0].lower() == "sqoop" else words
        libraries = ["-libjars", ",".join(jars(self))] if jars(self) else []
        environment = {"HADOOP_CLASSPATH": ":".join(jars(self))} if libraries else {}
        self.run_program(["sqoop", tool, "-conf", str(self.conf_file), *libraries, *rest], environment)


class Distcp(ClusterAction):
    template_fields: Sequence[str] = ("java_options", "arguments", *ClusterAction.template_fields)

    def __init__(self, *, java_options: str = "", arguments: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.java_options = java_options
        self.arguments = arguments

    def work(self) -> None:
        environment = {"HADOOP_CLIENT_OPTS": self.java_options} if self.java_options else {}
        self.run_program(["hadoop", "distcp", "-conf", str(self.conf_file), *(self.arguments or ())], environment)


def jars(action: ClusterAction) -> list[str]:
    return [
        str(path) for name, path in {**action.place.libraries, **action.place.files}.items() if name.endswith(".jar")
    ]


def _flagged(flag: str, values: Mapping[str, str]) -> list[str]:
    return [word for name, value in values.items() for word in (flag, f"{name}={value}")]
