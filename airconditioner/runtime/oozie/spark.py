"""The operator for spark, on the hook of Airflow's Spark provider."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from airconditioner.runtime import compat
from airconditioner.runtime.oozie.action import ClusterAction, missing_provider
from airconditioner.runtime.oozie.clients import jars
from airconditioner.runtime.oozie.outcomes import ActionError

_OPTION = re.compile(r'(?:\A|\s)--([\w.-]+)=?((?:"[^"]*"|(?!\s--[a-zA-Z]).)*)', re.DOTALL)
_DEFAULTS = "spark-defaults.conf"
_LISTS = ("files", "jars", "py_files", "archives")
_SINGLE = (
    *("master", "deploy_mode", "name", "java_class", "yarn_queue", "verbose", "properties_file", "driver_class_path"),
    *("packages", "exclude_packages", "repositories", "keytab", "principal", "proxy_user"),
    *("driver_memory", "executor_memory", "executor_cores", "total_executor_cores", "num_executors"),
)
# Options for which the hook has another name, or none but Spark's setting.
_RENAMED = {"class": "java_class", "queue": "yarn_queue"}
_AS_SETTINGS = {
    "driver-cores": "spark.driver.cores",
    "driver-java-options": "spark.driver.extraJavaOptions",
    "driver-library-path": "spark.driver.extraLibraryPath",
    "supervise": "spark.driver.supervise",
}


class Spark(ClusterAction):
    """`options` are those of spark-submit. The connection spark_default, if it exists, adds its extras."""

    template_fields: Sequence[str] = (
        "master",
        "deploy_mode",
        "name",
        "main_class",
        "jar",
        "options",
        "arguments",
        *ClusterAction.template_fields,
    )

    def __init__(
        self,
        *,
        master: str,
        jar: str,
        name: str = "",
        deploy_mode: str | None = None,
        main_class: str | None = None,
        options: str = "",
        arguments: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.master = master
        self.jar = jar
        self.name = name
        self.deploy_mode = deploy_mode
        self.main_class = main_class
        self.options = options
        self.arguments = arguments

    def work(self) -> None:
        try:
            hook_class = compat.load("airflow.providers.apache.spark.hooks.spark_submit.SparkSubmitHook")
        except ImportError:
            raise missing_provider("apache-spark") from None
        application, *more = map(self._located, self.jar.split(","))
        settings = self._settings(application, more)
        master = settings.pop("master")
        if master.startswith("yarn-"):  # Spark 3 has no yarn-cluster.
            master, settings["deploy_mode"] = master.split("-", 1)
        if (self.place.folder / _DEFAULTS).is_file():
            settings["properties_file"] = self._merged_defaults(settings.get("properties_file"))
        stated = compat.connection_or_none("spark_default")
        connection = compat.load("airflow.sdk.Connection")(
            conn_id="spark_default", conn_type="spark", host=master, extra=stated.extra if stated else None
        )
        # The hook takes the master from a connection alone.
        self._hook = type("Hook", (hook_class,), {"get_connection": lambda *_: connection})(**settings)
        self._hook.submit(application, cwd=self.place.folder)

    def on_kill(self) -> None:
        if hook := getattr(self, "_hook", None):
            hook.on_kill()

    def _located(self, written: str) -> str:
        """Spark fetches a URI by itself."""
        path = written.strip()
        if path.startswith("/") and self.name_node:
            return self.place.remote.locate(path)[1]
        return path if re.match(r"/|[\w+.-]+:/", path) else str(self.place.own_or_fetched(path))

    def _merged_defaults(self, stated: str | None) -> str:
        """spark-submit reads one such file. As in Oozie, the option's beats the application's and the worker's."""
        installed = Path(os.environ.get("SPARK_CONF_DIR") or f"{os.environ.get('SPARK_HOME', '')}/conf", _DEFAULTS)
        own = [self.place.folder / name for name in (_DEFAULTS, stated) if name]
        merged = self.place.scratch / _DEFAULTS
        merged.write_bytes(b"\n\n".join(map(Path.read_bytes, [*filter(Path.is_file, [installed]), *own])))
        return str(merged)

    def _settings(self, application: str, more: list[str]) -> dict[str, Any]:
        place = self.place
        here = {name: str(place.folder / name) for name in {**place.libraries, **place.files}}
        beside = [path for path in here.values() if path != application]
        is_python = application.endswith(".py")
        modules = [path for path in beside if is_python and path.endswith((".py", ".zip", ".egg"))]
        lists = {
            "jars": [
                jar
                for jar in [*jars(self), *more]
                if jar.endswith(".jar") and jar.rpartition("/")[2] != application.rpartition("/")[2]
            ],
            "py_files": [*modules, *(path for path in more if not path.endswith(".jar"))],
            "files": [path for path in beside if not path.endswith(".jar") and path not in modules],
            "archives": [f"{path}#{name}" for name, path in place.archives.items()],
        }
        conf = {
            f"spark.{name}" if name.startswith("oozie.") else f"spark.hadoop.{name}": value
            for name, value in self.conf.items()
        }
        settings: dict[str, Any] = {
            "master": self.master,
            "deploy_mode": self.deploy_mode or None,
            "name": self.name or self.task_id,
            "java_class": None if is_python else self.main_class,
            "application_args": self.arguments,
        }
        if self.options.strip() and not _OPTION.match(self.options.strip()):
            raise ActionError("the options of a Spark action start with --")
        for option, written in _OPTION.findall(self.options):
            value = re.sub(r'^([\w.-]+=)?"([^"]*)"$', r"\1\2", written.strip())
            name = _RENAMED.get(option, option.replace("-", "_"))
            if option == "conf" or option in _AS_SETTINGS:
                key, _, value = (
                    value.partition("=") if option == "conf" else (_AS_SETTINGS[option], "", value or "true")
                )
                conf[key] = value
            elif name in _LISTS:
                lists[name] += value.split(",")
            elif name in _SINGLE:
                settings[name] = value or True
            else:
                raise ActionError(f"spark-submit has no option --{option}")
        return {
            **settings,
            "conf": conf,
            **{name: ",".join(dict.fromkeys(paths)) or None for name, paths in lists.items()},
        }
