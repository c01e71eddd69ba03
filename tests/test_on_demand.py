"""Reading entries on demand must give what reading the whole file gives, or stand back."""

import random

import pytest

from airconditioner import DAGBuilder, TaskTypeException
from airconditioner.diagnostics import Misread, Problems, Source
from airconditioner.source.nodes import Fault, Map, Scalar, Tagged
from airconditioner.source.on_demand import outline_of
from airconditioner.source.yaml_text import Composer, parse_yaml
from tests.support.projects import GAME, ROOT, write_project

PIECES = [
    *[
        "{0}: {{a: 1, b: [x, y]}}\n",
        "{0}:\n  a: 1\n  # note\n\n  b: 2\n",
        "{0}:\n- a\n- b: 1\n",
        "{0}:\n",
        "{0}: [\n a,\n]\n",
    ],
    *[
        "{0}: |+\n  text\n\n\n",
        "{0}: >\n  k: v\n# note\n",
        "{0}: two\n  lines\n",
        "{0}: !timedelta 3x\n",
        "{0}: !remove\n",
        "{0}: !re%6dove\n",
    ],
    *[
        "{0}: &one {{a: 1}}\n",
        "{0}: [*one]\n",
        "{0}:\n  <<: *one\n",
        "{0}: 'a && b *.csv 2>&1'\n",
        "{0}: {{a: 1, a: 2}}\n",
    ],
    *["# note\n", "\n", "{0}:\tz\n", "{0}: é\n", "{0}: {{[a]: b}}\n"],
]
ODDITIES = [
    *[
        '{0}: "open\n',
        'fake: closed"\n',
        "{0}: [a,\n",
        "b: c]\n",
        "'{0}': 1\n",
        "---\n",
        "...\n",
        "? {0}\n",
        " {0}: 1\n",
    ],
    *[
        "<<: *one\n",
        "{0}: a\rb: c\n",
        "{0}: 'a\u2028b'\n",
        "- a\n",
        "k0: again\n",
        "{0}: \x01\n",
        "%YAML 1.1\n",
        "{0}:x\n",
        "]\n",
        "{0}:\xa0x\n",
        "-\u3000x: 1\n",
    ],
]


def as_data(node):
    where = node.place[1:3]
    if isinstance(node, Scalar):
        return node.value, node.text, node.place[1:]
    if isinstance(node, Map):
        return where, [
            (name, entry.is_removal, as_data(entry.key), as_data(entry.value)) for name, entry in node.items()
        ]
    if isinstance(node, Fault):
        return where, node.problem.message
    return where, (node.tag, as_data(node.content)) if isinstance(node, Tagged) else list(map(as_data, node))


def agrees(text):
    """False if it stood back."""
    source = Source("tasks.yaml", TaskTypeException, text)
    outline = outline_of(source, Problems())
    if outline is not None:
        try:
            assert as_data(outline) == as_data(parse_yaml(source, Problems())), text
        except Misread as misread:
            pytest.fail(f"{text!r} was taken, though {misread.problem.message}")
    return outline is not None


def test_random_files_read_the_same_either_way():
    taken = 0
    for seed in range(4000):
        rng = random.Random(seed)
        pieces = [rng.choice(ODDITIES if rng.random() < 0.15 else PIECES) for _ in range(rng.randint(1, 6))]
        names = [rng.choice([f"k{n}", f".k{n}", f"{n}", f"c/k_{{x}}{n}"]) for n in range(len(pieces))]
        text = "".join(piece.format(name) for piece, name in zip(pieces, names, strict=True))
        taken += agrees(rng.choice([text, text, text.replace("\n", "\r\n"), text.rstrip("\n")]))
    assert 1500 < taken < 3500


@pytest.mark.parametrize("path", sorted((ROOT / "examples/yaml").glob("*.yaml")), ids=lambda path: path.name)
def test_a_file_that_ends_anywhere_reads_the_same_either_way(path):
    text = path.read_text()
    assert agrees(text)
    assert {agrees(text[:end]) for end in range(0, len(text), 7)} == {True, False}


def test_a_worker_reads_only_the_entries_of_its_game(tmp_path, monkeypatch):
    read, original = [], Composer.document
    monkeypatch.setattr(
        Composer, "document", lambda self, text, *more: read.append(text) or original(self, text, *more)
    )
    monkeypatch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "jelly")
    games = GAME + "other: {platform: web, clusters: rest}"
    write_project(tmp_path, "a: {type: dummy}\nb: {type: dummy}", games, "all: a\nrest: b", "b: (a)")
    assert DAGBuilder(yaml_path=tmp_path).build(target={})["jelly"].task_ids == ["a"]
    assert sorted(text.partition(":")[0] for text in read) == ["a", "all", "jelly"]


def test_a_worker_does_not_run_a_task_of_a_file_that_is_cut_off_further_down(tmp_path, monkeypatch):
    monkeypatch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "jelly")
    write_project(tmp_path, "a: {type: dummy}\nb: {type: bash, bash_com", clusters="all: a")
    assert "airconditioner-broken" in DAGBuilder(yaml_path=tmp_path).build(target={})["jelly"].tags
