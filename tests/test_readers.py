"""The readers of text: exact values, files as people save them, limits, and fuzzing."""

import contextlib
import json
import os
import random
import resource
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from airconditioner import AirconditionerException, DAGBuilder
from airconditioner.diagnostics import Misread, render
from airconditioner.model.base import NOWHERE
from airconditioner.source.dates import as_moment
from airconditioner.source.durations import parse_compact, parse_duration
from airconditioner.source.nodes import text_node
from tests.support.projects import GAME, ROOT, airconditioner, check, invoke, write_project

STUDIO = ROOT / "examples/yaml"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("2h", 7200),
        ("1.5h", 5400),
        ("1 Hour, 30 Minutes", 5400),
        ("1 day and 1 sec", 86401),
        ("-1d", -86400),
        ("P1DT1S", 86401),
        ("P2W", 1209600),
        ("0s", 0),
        ("250ms", 0.25),
    ],
)
def test_durations(text, seconds):
    assert parse_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "text", ["", "5", "h", "1h30", "1:30", "1,5h", "5M", "P1M", "PT", "1 year", "1h 1h", "--1h", "9" * 30 + "w"]
)
def test_what_is_no_duration_is_never_taken_for_one(text):
    assert parse_duration(text) is None
    assert parse_compact(text) is None


def test_a_compact_duration_is_the_sum_of_its_units():
    rng = random.Random(1)
    for _ in range(500):
        amounts = {
            unit: rng.randrange(500) for unit in ("weeks", "days", "hours", "minutes", "seconds") if rng.random() < 0.5
        }
        text = "".join(f"{amount}{unit[0]}" for unit, amount in amounts.items())
        assert parse_compact(text) == parse_duration(text) == (timedelta(**amounts) if amounts else None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-3-4", "2026-03-04T00:00"),
        ("2026/03/04", "2026-03-04T00:00"),
        ("2026-03-04 9:30", "2026-03-04T09:30"),
        ("2026-03-04T09:30:15.5Z", "2026-03-04T09:30:15.5"),
        ("2026-03-04 09:30:00 -0530", "2026-03-04T15:00"),
    ],
)
def test_dates(text, expected):
    assert as_moment(text_node(text, NOWHERE), "it", UTC) == datetime.fromisoformat(expected).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["2026-02-30", "2026-03-04T25:00", "2026-03-04T10:00+99:00", "04.03.2026", "20260304", "today"]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(Misread):
        as_moment(text_node(text, NOWHERE), "it", UTC)


SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "document markers": lambda text: f"%YAML 1.2\n---\n{text}...\n---\n".encode(),
    "comments": lambda text: text.replace(":\n", ":  # größer 大\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").rstrip().encode(),
    "quoted dates": lambda text: text.replace("2025-01-01", '"2025-01-01"').encode(),
    "spaces in brackets": lambda text: text.replace("(calc_bookings)", "( calc_bookings )").encode(),
    "one name for a list": lambda text: (
        text.replace("[overview]", "overview").replace(":\n  - calc_userbase\n\n", ": calc_userbase\n").encode()
    ),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_as_people_save_them_give_the_same_plan(saving, tmp_path):
    folder = tmp_path / "spiele größe 游戏"
    folder.mkdir()
    changed = False
    for path in STUDIO.glob("*.yaml"):
        saved = SAVINGS[saving](path.read_text())
        changed |= saved != path.read_bytes()
        (folder / path.with_suffix(".yml").name).write_bytes(saved)
    result = invoke("plan", folder, "--format", "json")
    assert changed
    assert (result.exit_code, result.output) == (0, invoke("plan", STUDIO, "--format", "json").output)


def test_other_scripts_survive_a_c_locale(tmp_path):
    folder = write_project(tmp_path, "größe: {type: bash, bash_command: echo 游戏}")
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    plan = json.loads(airconditioner("plan", folder, "--format", "json", env=ascii_only).stdout)
    assert plan["dags"]["jelly"]["tasks"]["größe"]["args"] == {"bash_command": "echo 游戏"}
    assert airconditioner("plan", folder, env=ascii_only).returncode == 0


@pytest.mark.parametrize("content", ["", "# nothing yet", "---"])
def test_an_empty_file_says_nothing(content, tmp_path):
    assert list(DAGBuilder(yaml_path=write_project(tmp_path, dependencies=content)).build()) == ["jelly"]
    assert DAGBuilder(yaml_path=write_project(tmp_path, games=content)).build() == {}


def test_another_encoding_is_refused_at_its_line(tmp_path):
    (write_project(tmp_path) / "tasks.yaml").write_bytes("a:\n  type: dummy\n  doc: größe\n".encode("latin-1"))
    assert [(str(problem.place), problem.hint) for problem in check(tmp_path)] == [("tasks.yaml:3", "save it as UTF-8")]


def laughs():
    lines = [".l0: &l0 [x, x, x, x, x, x, x, x, x]"]
    return "\n".join(lines + [f".l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)])


PAST_THE_LIMITS = {
    "larger than the limit": lambda: "#" * 2**24,
    "nested past the limit": lambda: "a: " + "[" * 1_000_000,
    "nested past the limit of 64": lambda: (
        ".n0: &n0 [x]\n" + "".join(f".n{n}: &n{n} [*n{n - 1}]\n" for n in range(1, 200))
    ),
    "expand past the limit": laughs,
    "expand past the limit of 500,000": lambda: f".s: &s {'x' * 1_000_000}\n.many: [{'*s, ' * 100_000}]",
    "takes the project past the limit": lambda: (
        "g{a}_{b}_{c}_{d}:\n  matrix:\n" + "".join(f"    {key}: {list(range(1000))}\n" for key in "abcd")
    ),
    "'extends' goes past the limit": lambda: (
        "".join(f".t{n}: {{extends: .t{n + 1}}}\n" for n in range(2000)) + "g: {extends: .t0}"
    ),
}


@pytest.mark.parametrize("message", PAST_THE_LIMITS)
def test_input_past_a_limit_is_refused_in_little_memory(message, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)

    done = airconditioner("plan", write_project(tmp_path, games=PAST_THE_LIMITS[message]()), preexec_fn=cap)
    assert done.returncode == 1
    assert message in done.stderr


PIECES = [
    *":-[]{}()&*!|>'\"#,\t\n .@%\\\0é",
    "<<: ",
    "null",
    "!timedelta ",
    "!format ",
    "!output ",
    "!object ",
    "!param ",
    "!remove ",
    "{{",
    "default",
    "type",
    "any: ",
    "1e999",
    "-1",
    "[]",
    "{}",
    "\n  ",
    "&a ",
    "*a",
]


def mutated(text, rng):
    for _ in range(rng.randint(1, 3)):
        lines = text.splitlines(keepends=True)
        at, line = rng.randrange(len(text)), rng.randrange(len(lines))
        key, colon, _ = lines[line].partition(": ")
        value = (
            rng.choice(lines).partition(": ")[2]
            if rng.random() < 0.5
            else "".join(rng.choices(PIECES, k=rng.randint(1, 2))) + "\n"
        )
        text = rng.choice(
            [
                text[:at] + rng.choice(PIECES) + text[at + rng.randrange(4) :],
                "".join([*lines[:line], *lines[line + 1 :]]) or text,
                "".join([*lines[:line], rng.choice(lines), *lines[line:]]),
                *["".join([*lines[:line], key + colon + (value if colon else ""), *lines[line + 1 :]])] * 2,
            ]
        )
    return text


@pytest.mark.parametrize("project", [STUDIO, ROOT / "tests/data/everything"], ids=["studio", "everything"])
def test_only_our_own_problems_come_out_of_damaged_files(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "yaml")
    found = 0
    rounds = int(os.environ.get("FUZZ_ROUNDS", "120"))
    for seed in range(rounds):
        rng = random.Random(seed)
        path = rng.choice(sorted(folder.glob("*.yaml")))
        original = path.read_text()
        path.write_text(mutated(original, rng))
        problems = check(folder)
        assert all(problem.place.source.name and problem.hint for problem in problems), (seed, render(problems))
        assert not any(word in render(problems) for word in ("pydantic", "object at 0x", "NoneType", "Scalar")), render(
            problems
        )
        if not problems.errors:
            assert DAGBuilder(yaml_path=folder).build(strict=True), seed
        found += bool(problems.errors)
        path.write_text(original)
    assert 0 < found < rounds


def test_only_our_own_problems_come_out_of_random_dependencies_and_durations():
    rng = random.Random(2)
    game = {"platform": "ios", "default_args": {"owner": "me", "start_date": "2026-01-01"}, "clusters": "all"}
    built = 0
    for _ in range(600):
        name = "".join(rng.choices(["(", ")", " ", "a", "a", "b", ",", "\n"], k=rng.randint(0, 4)))
        delay = "".join(rng.choices([*"0159.-,: PTwdhmsM", "hour", "and"], k=rng.randint(0, 5)))
        tasks = {"a": {"type": "dummy"}, "b": {"type": "dummy", "retry_delay": delay if rng.random() < 0.5 else "1m"}}
        conf = {"games": {"g": game}, "tasks": tasks, "clusters": {"all": ["a", "b"]}, "dependencies": {"b": [name]}}
        with contextlib.suppress(AirconditionerException):
            upstream = DAGBuilder(conf=conf).build()["g"].get_task("b").upstream_task_ids
            assert upstream == {name.strip("() \n")} & {"a"}, repr(name)
            built += 1
    assert 0 < built < 600


def test_a_long_chain_does_not_meet_the_recursion_limit(tmp_path):
    tasks = "".join(f"t{n}: {{type: dummy}}\n" for n in range(3000))
    chain = "".join(f"t{n}: t{n - 1}\n" for n in range(1, 3000))
    assert invoke("plan", write_project(tmp_path, tasks, GAME, dependencies=chain)).exit_code == 0
    result = invoke("plan", write_project(tmp_path, tasks, GAME, dependencies=chain + "t0: t2999"))
    assert "cycle: t0 -> t1 -> t2" in result.output
