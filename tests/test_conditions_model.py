"""Random graphs with conditions, dates and failures, run by Airflow and by a small interpreter."""

import os
import random

import pytest
import yaml

from tests.support import airflow_home
from tests.support.projects import write, write_project

SEEDS = range(int(os.environ.get("CONDITION_SEEDS", "12")))
JOBS = """
from airconditioner.runtime.hooks import Skip

def act(outcome):
    if outcome == "failed":
        raise ValueError("on purpose")
    if outcome == "skipped":
        raise Skip
    return outcome
"""


def random_graph(rng):
    """By task: what it does if it runs, whether the run's date is outside its own dates, and its dependencies."""
    graph, branches = {}, []

    def edge():
        source = rng.choice(list(graph))
        if source in branches and rng.random() < 0.7:
            return {"task": source, "branch": rng.choice(["left", "right"])}
        when = rng.choice(["succeeded", "succeeded", "failed", "failed", "not_failed", "done"])
        return {"task": f"({source})" if rng.random() < 0.3 else source, "when": when}

    for name in (f"t{number}" for number in range(rng.randint(4, 7))):
        needs = [
            {"any": [edge(), edge()]} if rng.random() < 0.3 else edge()
            for _ in range(rng.choice([1, 1, 2]) if graph else 0)
        ]
        outcome = rng.choices(["success", "failed", "skipped", "left"], [5, 3, 1, 2])[0]
        branches += [name] if outcome == "left" or (outcome == "failed" and rng.random() < 0.2) else []
        graph[name] = {"outcome": outcome, "late": bool(graph) and rng.random() < 0.12, "needs": needs}
    for name, task in graph.items():
        required = (need["task"] for need in task["needs"] if "any" not in need and need["task"] in graph)
        task["absent"] = task["late"] or any(graph[source]["absent"] for source in required)
        for need in edges_of(task):
            if need.get("when") == "failed" and not task["absent"] and rng.random() < 0.6:
                need["handled"] = True
        task["branch"] = name in branches
    # Without any condition the run is judged by its leaves alone, as in any DAG.
    graph["last"] = {
        "outcome": "success",
        "late": False,
        "absent": False,
        "branch": False,
        "needs": [{"task": "t0", "when": "done"}],
    }
    return graph


def edges_of(task):
    return [edge for need in task["needs"] for edge in need.get("any", [need])]


def interpret(graph):
    """Each task's possible states, and the run's. A task that is both skipped and blocked may end as either."""
    handled = {edge["task"].strip("()") for task in graph.values() for edge in edges_of(task) if edge.get("handled")}
    states = {}

    def verdicts(edge, if_absent):
        source = edge["task"].strip("()")
        return {verdict(edge, source, state, if_absent) for state in states[source]}

    def verdict(edge, source, state, if_absent):
        when = edge.get("when", "succeeded")
        if state == "absent":
            return "skipped" if when == "failed" or "branch" in edge else if_absent
        if when in ("done", "failed"):
            return "go" if when == "done" or state == "failed" else "skipped"
        if state in ("failed", "upstream_failed"):
            return "skipped" if state == "failed" and source in handled else "upstream_failed"
        taken = when == "not_failed" or (state == "success" and edge.get("branch", "left") == "left")
        return "go" if taken else "skipped"

    def either(ways):
        certain = any(way == {"go"} for way in ways)
        return {"go"} if certain else set().union(*ways) | {"skipped"}

    for name, task in graph.items():
        needs = [
            either([verdicts(way, "skipped") for way in need["any"]]) if "any" in need else verdicts(need, "go")
            for need in task["needs"]
        ]
        states[name] = {"absent"} if task["absent"] else set().union(*needs) - {"go"}
        if not task["absent"] and all("go" in need for need in needs):
            states[name].add("success" if task["outcome"] == "left" else task["outcome"])
    return states, handled


@pytest.mark.parametrize("seed", SEEDS)
def test_airflow_runs_conditions_as_the_language_says(seed, dags_folder):
    graph = random_graph(random.Random(seed))
    tasks = {}
    for name, task in graph.items():
        tasks[name] = {
            "type": "branch" if task["branch"] else "python",
            "python_callable": "jobs.act",
            "op_args": [task["outcome"]],
        }
        tasks[name].update({"start_date": "2030-01-01"} if task["late"] else {})
    # Names both labels of each branch, which makes them known.
    labels = [{"task": name, "branch": label} for name in graph if graph[name]["branch"] for label in ("left", "right")]
    dependencies = {**{name: task["needs"] for name, task in graph.items()}, "unused": labels}
    write(dags_folder, "jobs.py", JOBS)
    write_project(
        dags_folder / "yaml",
        yaml.safe_dump({**tasks, "unused": {"type": "dummy"}}),
        clusters=yaml.safe_dump({"all": list(tasks)}),
        dependencies=yaml.safe_dump(dependencies),
    )

    run = airflow_home.run(airflow_home.load_file(dags_folder)["jelly"])

    possible, handled = interpret(graph)
    actual = {name: run.states.get(name, "absent") for name in graph}
    assert all(actual[name] in possible[name] for name in graph), (actual, possible, graph)
    unhandled = [name for name in graph if actual[name] == "failed" and name not in handled]
    assert run.state == ("failed" if unhandled else "success"), (run, graph)
