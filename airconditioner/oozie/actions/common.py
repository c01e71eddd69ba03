"""What most actions share: the cluster, prepare, configuration, job-xml, credentials, files and archives."""

from __future__ import annotations

import re
from typing import Any

from airconditioner.diagnostics import Misread, quote, suggest
from airconditioner.oozie.actions.action import Action, listed
from airconditioner.oozie.actions.operations import operation
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.properties import FOR_THE_LAUNCHER, Properties, read_configuration
from airconditioner.oozie.scope import Scope

_CLUSTER = {"name_node": ("name-node",), "resource_manager": ("resource-manager", "job-tracker")}
GLOBAL_ELEMENTS = ("name-node", "resource-manager", "job-tracker", "launcher", "job-xml", "configuration")
_CUSTOM_MAIN = "oozie.launcher.action.main.class"
_HCAT_CREDENTIAL = {
    "hcat.metastore.uri": "hive.metastore.uris",
    "hcat.metastore.principal": "hive.metastore.kerberos.principal",
}
_NO_LAUNCHER = "the program starts on Airflow's worker: give that the memory, libraries and environment it needs"


def launched(action: Action, *, files: bool = True) -> dict[str, Any]:
    """The settings of an action that Oozie starts in a working directory of its own."""
    _, library, scope, *_ = action.surroundings
    prepare = action.child("prepare")
    for launcher in [*action.children("launcher"), *_shared(action, "launcher")]:
        action.problems.warn(launcher.place, "<launcher> is not carried over", _NO_LAUNCHER)
    if lib := library.paths.file(f"file://{scope.folder}/lib", scope).path:
        action.attach(lib)
    settings = {
        **cluster(action),
        "prepare": prepare and [operation(action, child) for child in prepare.expect("delete", "mkdir").children],
        **configured(action),
    }
    for tag in ("file", "archive") if files else ():
        settings[f"{tag}s"] = [action.file(part) for child in action.children(tag) for part in listed(child.text)]
    return settings


def cluster(action: Action) -> dict[str, Any]:
    application = action.surroundings.draft.use_folder(action.surroundings.scope.folder)
    settings: dict[str, Any] = {"application": None if application == "." else application}
    for name, tags in _CLUSTER.items():
        stated = [*_shared(action, *tags), *action.children(*tags)]
        settings[name] = action.template(stated[-1].text) if stated else None
    return settings


def configured(action: Action) -> dict[str, Any]:
    """In Oozie's order, weakest first: job-xml, config-default.xml, <global>, the action's own."""
    draft, library, scope, templates, *_ = action.surroundings
    job_xmls = [child.text for child in [*_shared(action, "job-xml"), *action.children("job-xml")]]
    paths = [
        found.path for written in job_xmls if not (found := library.paths.file(scope.known(written), scope)).is_guess
    ]
    are_here = len(paths) == len(job_xmls) and all(path and path.is_file() for path in paths)
    draft.uses_all |= not are_here  # Then all are read when the task runs, in order, and may name any property.
    properties: Properties = {}
    for path in filter(None, paths if are_here else ()):
        properties.update(
            {name: of_hadoop_kept(value, scope) for name, value in library.configuration_file(path).items()}
        )
    properties.update(library.config_default(scope.folder, "workflow"))
    properties.update(_of_credentials(action))
    for holder in [*_shared(action, "configuration"), *action.children("configuration")]:
        properties.update(read_configuration(holder))
    configuration = {}
    for name, value in properties.items():
        key = name if isinstance(name, Text) else Text(name, value.place)
        if name == _CUSTOM_MAIN:
            action.block(
                key.place,
                f"the launcher class {quote(value)} needs Oozie",
                "make it a java action, or remove the property",
            )
        elif name.startswith(FOR_THE_LAUNCHER):
            action.problems.warn(key.place, f"{quote(name)} is not carried over: there is no launcher", _NO_LAUNCHER)
        elif name.endswith(".setup.hadoop.conf.dir") and value.lower() != "false":
            message = f"{quote(name)} is not carried over: HADOOP_CONF_DIR stays the worker's"
            action.problems.warn(key.place, message, "give Hadoop's clients -conf $OOZIE_ACTION_CONF_XML")
        elif value:
            configuration[templates.text(key, name)] = templates.text(
                value, name, secret=draft.is_password(name), one_argument=False
            )
    return {
        "job_xml": None if are_here else [action.file(written) for written in job_xmls],
        "configuration": configuration,
    }


def of_hadoop_kept(value: Text, scope: Scope | None = None) -> Text:
    """A site file's own references, such as ${hadoop.tmp.dir} or ${system:user.name}, are not for Oozie."""

    def kept(reference: re.Match[str]) -> str:
        is_ours = ":" not in reference[1] and (scope is None or "." not in reference[1] or scope.defines(reference[1]))
        return reference[0] if is_ours else f"\\{reference[0]}"

    return Text(re.sub(r"(?<!\\)\$\{([\w.:-]+)\}", kept, value), value.place)


def _shared(action: Action, *tags: str) -> list[Element]:
    return [child for section in action.surroundings.scope.shared for child in section.all(*tags)]


def _of_credentials(action: Action) -> Properties:
    """Oozie fetches delegation tokens with these. A client on the worker uses them with its Kerberos ticket."""
    named, known = action.node.optional_attribute("cred"), action.surroundings.credentials
    properties: Properties = {}
    if not named:
        return properties
    for name in filter(None, map(str.strip, action.surroundings.scope.known(named).split(","))):
        if "\0" in name:
            action.problems.warn(
                named.place,
                "the name of this credential is not defined, so it is not used",
                "define the property with -D",
            )
        elif name in known:
            message = f"credential {quote(name)} gets no delegation token, only its settings"
            action.problems.warn(
                known[name].place, message, "give Airflow's workers a Kerberos ticket, as `airflow kerberos` does"
            )
            stated = read_configuration(known[name])
            properties.update({_HCAT_CREDENTIAL.get(key, key): value for key, value in stated.items()})
            if known[name].attribute("type") == "hcat":
                properties["hive.metastore.sasl.enabled"] = Text("true", known[name].place)
        elif name != "null":
            raise Misread(
                named.place, f"there is no credential {quote(name)}", suggest(name, known, "add it to <credentials>")
            )
    return properties
