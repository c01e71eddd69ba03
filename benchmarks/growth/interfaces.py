"""The ways in which users reach a feature, and what one call costs in a process that has imported all it needs."""

import gc
import os
import pickle
import resource
import shutil
import sys
import traceback
from contextlib import suppress
from functools import partial

import yaml

from airconditioner import DAGBuilder, xml_to_avro
from airconditioner.cli import main
from airconditioner.runtime.compat import load


def command(*arguments, status=0):
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        assert stop.code == status, f"{arguments} ended with {stop.code}"


def build(worker=None, **paths):
    """With what Airflow then does: a worker takes its task, and the processor checks and serializes each DAG."""
    if worker:
        os.environ.update(_AIRFLOW_PARSING_CONTEXT_DAG_ID=worker, _AIRFLOW_PARSING_CONTEXT_TASK_ID="t0")
    dags = DAGBuilder(**paths).build(target={})
    assert "t0" in dags["g0"].task_dict
    for dag in () if worker else dags.values():
        dag.validate()
        dag.check_cycle()
        load("airflow.serialization.serialized_objects.DagSerialization").to_dict(dag)


def _of_any_project(folder, out, status, **paths):
    calls = {
        "build": partial(build, **paths),
        "a worker's build": partial(build, "g0", **paths),
        "`check`": partial(command, "check", folder, status=status),
        "`plan`": partial(command, "plan", folder, status=status),
        "`explain`": partial(command, "explain", folder, "g0"),
        "`explain` of a task": partial(command, "explain", folder, "g0", "t0"),
        "`graph`": partial(command, "graph", folder, "g0"),
        "`diff`": partial(command, "diff", folder, folder, status=status),
    }
    return {**calls, "`export`": partial(command, "export", folder, out, status=status)}


def of_yaml(folder, out, *, broken):
    calls = _of_any_project(folder, out, int(broken), yaml_path=folder)
    paths, pickled = list(folder.glob("*.yaml")), folder.with_suffix(".pickle")

    def pickle_conf():
        pickled.write_bytes(pickle.dumps({path.stem: yaml.load(path.read_text(), yaml.CSafeLoader) for path in paths}))

    if folder / "tasks.yaml" in paths and not any("!" in path.read_text() for path in paths):  # A mapping has no tags.
        cost_of_call(pickle_conf, out)
        calls["build from `conf`"] = lambda: build(conf=pickle.loads(pickled.read_bytes()))
    return calls


def of_oozie(folder, out, *, broken):
    converted = folder.with_suffix(".yaml")
    cost_of_call(partial(command, "oozie", "convert", folder, converted), out)
    return {
        **_of_any_project(folder, out, int(broken), oozie_path=folder),
        "`oozie report`": partial(command, "oozie", "report", folder),
        "`oozie convert`": partial(command, "oozie", "convert", folder, out),
        "build, once converted": partial(build, yaml_path=converted),
        "a worker's build, once converted": partial(build, "g0", yaml_path=converted),
    }


def of_xml(folder, out, **_):
    arguments = "row", *map(str, (folder / "schema.avsc", folder / "in/**/*.xml", out))
    return {
        "`xml_to_avro()`": partial(xml_to_avro, *arguments),
        "`xml-to-avro`": partial(command, "xml-to-avro", *arguments),
    }


def cost_of_call(call, out):
    """CPU seconds, and the MiB by which the process grows. It runs in a fork, so that nothing is remembered.

    Inputs are made this way too: memory that this process had freed would serve a small call unseen.
    """
    gc.freeze()
    reading, writing = os.pipe()
    sys.stdout.flush()
    if (child := os.fork()) == 0:
        status, complaints = 1, os.fdopen(os.dup(2), "w")
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os.write(writing, str(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).encode())
            call()
            status = 0
        except BaseException:
            traceback.print_exc(limit=-5, file=complaints)
            complaints.flush()
        os._exit(status)
    os.close(writing)
    _, status, usage = os.wait4(child, 0)
    with os.fdopen(reading) as pipe, suppress(FileNotFoundError):
        at_rest = int(pipe.read())
        shutil.rmtree(out)
    if status:
        sys.exit(f"{call} failed")
    return usage.ru_utime + usage.ru_stime, (usage.ru_maxrss - at_rest) / 1024
