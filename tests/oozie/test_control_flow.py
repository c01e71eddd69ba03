"""Random workflows with failing actions run in real Airflow as a small interpreter of Oozie's rules says."""

import itertools
import os
import random
from typing import NamedTuple

import pytest

from tests.oozie import apps

SEEDS = range(int(os.environ.get("FIRST_SEED", 0)), int(os.environ.get("SEEDS", 10)))


class Node(NamedTuple):
    """An action `succeeds` or not; a decision's `cases` are true or false; a sub-workflow has a `child`."""

    kind: str
    to: tuple = ()
    succeeds: bool = True
    cases: tuple = ()
    child: dict | None = None


def random_workflow(rng, depth=0):
    """Built from the end backwards, so that any later node of the same path can be a target."""
    nodes = {"end": Node("end"), "fail": Node("kill"), "abort": Node("kill")}
    kills = ["fail"] if rng.random() < 0.5 else ["fail", "abort"]
    numbers = itertools.count()

    def add(node):
        name = f"{node.kind}{next(numbers)}"
        nodes[name] = node
        return name

    def path(goal, length, forks):
        later = [goal]
        for _ in range(length):
            roll = rng.random()
            error = rng.choice([*later, *kills, *kills, *kills])
            if rng.random() < 0.15:  # A handler, such as an email, before the kill.
                error = add(Node("action", (rng.choice(kills),) * 2, rng.random() < 0.7))
            if roll < 0.2:
                cases = tuple(rng.random() < 0.4 for _ in range(rng.randint(1, 2)))
                targets = [later[-1], *(rng.choice([*later, *later, *kills]) for _ in cases)]
                later.append(add(Node("decision", tuple(rng.sample(targets, len(targets))), cases=cases)))
            elif roll < 0.4 and forks < 2:
                join = add(Node("join", (later[-1],)))
                later.append(add(Node("fork", tuple(path(join, rng.randint(1, 2), forks + 1) for _ in range(2)))))
            elif roll < 0.52 and depth < 2:
                later.append(add(Node("action", (later[-1], error), child=random_workflow(rng, depth + 1))))
            else:
                later.append(add(Node("action", (later[-1], error), rng.random() < 0.75)))
        return later[-1]

    nodes["start"] = Node("start", (path("end", rng.randint(1, 2) if depth else rng.randint(3, 4), depth),))
    return nodes


def interpret(nodes, prefix=""):
    """How the workflow ends, and which actions ran, each with those that ended before it.

    This is the order in which the other paths of a fork finish before a kill takes effect.
    """
    ran = {}

    def follow(name, before):
        while nodes[name].kind not in ("end", "kill", "join"):
            node = nodes[name]
            if node.kind == "fork":
                ends = [follow(start, before) for start in node.to]
                if killed := [end for end in ends if nodes[end[0]].kind == "kill"]:
                    return killed[0][0], before  # Any one of the paths may be the first to get there.
                name, before = nodes[ends[0][0]].to[0], before.union(*(end[1] for end in ends))
            elif node.kind == "decision":
                name = node.to[[*node.cases, True].index(True)]
            elif node.child:
                succeeded, inner, before_end = interpret(node.child, f"{prefix}{name}.")
                ran.update({task: earlier | before for task, earlier in inner.items()})
                name, before = node.to[not succeeded], before | before_end
            else:
                ran[prefix + name] = before
                name, before = node.to[not node.succeeds], before | {prefix + name}
        return name, before

    last, before = follow(nodes["start"].to[0], frozenset())
    return last == "end", ran, before


def as_files(nodes, log, folder="", prefix=""):
    files, parts = {}, []
    for name, node in nodes.items():
        if node.child:
            files.update(as_files(node.child, log, f"{folder}{name}/", f"{prefix}{name}."))
            parts.append(apps.action(name, apps.sub_workflow(f"${{wf:appPath()}}/{name}", propagate=True), *node.to))
        elif node.kind == "action":
            parts.append(
                apps.action(
                    name,
                    apps.shell("sh", "-c", f"echo {prefix}{name} >> {log}; exit {int(not node.succeeds)}"),
                    *node.to,
                )
            )
        elif node.kind == "decision":
            cases = (
                f'<case to="{to}">${{one {"eq" if holds else "gt"} 1}}</case>'
                for to, holds in zip(node.to, node.cases, strict=False)
            )
            parts.append(
                f'<decision name="{name}"><switch>{"".join(cases)}<default to="{node.to[-1]}"/></switch></decision>'
            )
        elif node.kind == "fork":
            parts.append(f'<fork name="{name}">' + "".join(f'<path start="{to}"/>' for to in node.to) + "</fork>")
        elif node.kind == "join":
            parts.append(f'<join name="{name}" to="{node.to[0]}"/>')
    parts.append('<kill name="abort"><message>aborted</message></kill>')
    return {**files, f"{folder}workflow.xml": apps.workflow(*parts, start=nodes["start"].to[0])}


@pytest.mark.parametrize("seed", SEEDS)
def test_airflow_runs_a_workflow_as_oozie_would(seed, dags_folder, tmp_path):
    nodes, log = random_workflow(random.Random(seed)), tmp_path / "log"
    log.touch()

    run = apps.run(dags_folder, {**as_files(nodes, log), "job.properties": "one=1"})

    succeeded, expected, _ = interpret(nodes)
    order = log.read_text().split()
    assert sorted(order) == sorted(expected), (run.states, nodes)
    assert all(earlier <= set(order[: order.index(task)]) for task, earlier in expected.items()), (order, nodes)
    assert run.state == ("success" if succeeded else "failed"), (run.states, nodes)
    assert succeeded or "failed" in (run.states.get("fail"), run.states.get("abort")), (run.states, nodes)


def test_a_handler_that_two_paths_share_holds_the_join_back_until_both_have_ended(dags_folder):
    nodes = [
        '<fork name="both"><path start="a"/><path start="b"/></fork>',
        apps.action("a", apps.shell("false"), "join", "note"),
        apps.action("b", apps.shell("true"), "stop", "note"),
        apps.decision("stop", {"fail": "${true}"}, "join"),
        apps.action("note", apps.shell("true"), "join"),
        '<join name="join" to="after"/>',
        apps.action("after", apps.shell("true")),
    ]

    run = apps.run(dags_folder, apps.workflow(*nodes))

    assert sorted([run.states["note"], run.states["note_2"]]) == ["skipped", "success"]
    assert (run.state, run.states["after"]) == ("failed", "skipped")


def test_an_action_is_retried_before_its_error_transition_is_taken(dags_folder, tmp_path):
    script = f"echo try >> {tmp_path}/tries; test $(wc -l < {tmp_path}/tries) = 3"
    retried = apps.action("a", apps.shell("sh", "-c", script), "b", "handler", 'retry-max="${n}" retry-interval="0"')
    files = {
        "workflow.xml": apps.workflow(retried, apps.echo("b", last="${wf:lastErrorNode()}"), apps.echo("handler")),
        "job.properties": "n=2",
    }

    run = apps.run(dags_folder, files)

    assert (run.state, run.states["handler"], run.outputs["b"]) == ("success", "skipped", {"last": ""})


def test_the_wf_functions_tell_how_earlier_nodes_ended(dags_folder):
    told = {
        "last": "${wf:lastErrorNode()}",
        "code": "${wf:errorCode('a')}",
        "message": "${wf:errorMessage('a')}",
        "a": "${wf:transition('a')}",
        "route": "${wf:transition('route')}",
        "child": "${wf:transition('child')} ${wf:actionExternalStatus('child')} [${wf:errorCode('fine')}]",
        "fine": "${wf:transition('fine')}",
        "statuses": " ".join(f"${{wf:actionExternalStatus('{node}')}}" for node in ("a", "fine", "fs", "no", "route")),
    }
    nodes = [
        apps.action("fs", "<fs/>", "no"),
        apps.action("no", '<fs><mkdir path="relative"/></fs>', "end", "a"),
        apps.action("a", apps.shell("sh", "-c", "echo no disk >&2; exit 7"), "end", "route"),
        apps.decision("route", {"fine": '${wf:lastErrorNode() eq "a"}'}, "end"),
        apps.action("fine", apps.sub_workflow("good"), "child"),
        apps.action("child", apps.sub_workflow("bad"), "end", "tell"),
        apps.echo("tell", **told),
    ]
    files = {
        "workflow.xml": apps.workflow(*nodes),
        "good/workflow.xml": apps.workflow(
            apps.action("x", apps.shell("false"), "end", "y"), apps.echo("y", last="${wf:lastErrorNode()}")
        ),
        "bad/workflow.xml": apps.workflow(apps.action("x", apps.shell("false"))),
    }

    run = apps.run(dags_folder, files)

    assert (run.state, run.outputs["fine.y"]) == ("success", {"last": "x"})
    assert run.outputs["tell"] == {
        "last": "child",
        "code": "7",
        "message": "sh ended with exit code [7]: no disk",
        "a": "route",
        "route": "fine",
        "child": "tell KILLED []",
        "fine": "child",
        "statuses": "FAILED/KILLED SUCCEEDED OK ERROR fine",
    }
