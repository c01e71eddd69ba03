"""The manual's count of lines."""

import ast

import pytest

from tests.support.projects import ROOT


def lines_of_code(path):
    text = path.read_text()
    nodes = ast.walk(ast.parse(text)) if path.suffix == ".py" else ()
    docstrings = [node for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)]
    lines = sum(line.strip()[:1] not in ("", "#") for line in text.splitlines())
    return lines - sum(
        bool(line.strip()) for node in docstrings for line in ast.get_source_segment(text, node).splitlines()
    )


def counts(example):
    files = [
        path
        for path in (ROOT / "examples" / example).rglob("*")
        if path.stem not in ("demo", "stand_ins", "docker-compose")
    ]
    return [sum(lines_of_code(path) for path in files if path.suffix == suffix) for suffix in (".yaml", ".sql", ".py")]


@pytest.mark.parametrize(("title", "example"), [("GitHub events", "github_events"), ("The Atlas", "atlas")])
def test_the_stated_lines_are_the_real_ones(title, example):
    assert " | ".join([title, *map(str, counts(example))]) + " |" in (ROOT / "docs/pipelines.md").read_text()
