"""`airconditioner graph`."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from airconditioner.cli import options
from airconditioner.cli.plans import plan_game
from airconditioner.cli.views import condition_of, source_name
from airconditioner.plan import DagPlan, TaskPlan, setting
from airconditioner.source.nodes import Scalar, as_list


class _Arrow(NamedTuple):
    source: str
    target: str
    label: str
    dashed: bool


class _Picture(NamedTuple):
    """`boxes` has each node's two lines of text, by group; None is no group."""

    boxes: dict[str | None, dict[str, tuple[str, str]]]
    arrows: list[_Arrow]


@click.command("graph")
@options.project
@click.argument("game")
@options.environment
@options.output_format("mermaid", "dot", "svg")
def command(path: Path, game: str, env: str | None, output_format: str) -> None:
    """Draw a game. SVG needs Graphviz."""
    picture = _picture(plan_game(path, env, game)[1])
    text = "\n".join(_mermaid(picture) if output_format == "mermaid" else _dot(game, picture))
    click.echo(_svg(text) if output_format == "svg" else text)


def _picture(plan: DagPlan) -> _Picture:
    picture = _Picture({None: {}}, [])
    for task in plan.tasks.values():
        group = task.cluster if plan.clusters[task.cluster].grouped else None
        picture.boxes.setdefault(group, {})[task.id] = task.id, _kind(plan, task)
        outlets = setting(task, plan.defaults, "outlets")
        for asset in (node.text for node in (as_list(outlets.value) if outlets else ()) if isinstance(node, Scalar)):
            picture.boxes[None][f"asset {asset}"] = asset, "asset"
            picture.arrows.append(_Arrow(task.id, f"asset {asset}", "updates", dashed=False))
        for position, edge in enumerate(task.links.all_edges):
            source = source_name(plan, edge)
            if edge.source in plan.waits:
                picture.boxes[None][source] = source, "another game"
            in_choice = position >= len(task.links.edges)
            label = ", ".join(filter(None, ["any" if in_choice else "", condition_of(edge), edge.reason]))
            picture.arrows.append(_Arrow(source, task.id, label, edge.optional or in_choice))
    return picture._replace(arrows=list(dict.fromkeys(picture.arrows)))


def _kind(plan: DagPlan, task: TaskPlan) -> str:
    notes = {"mapped": task.is_mapped, "run_if": setting(task, plan.defaults, "run_if"), "teardown": task.links.setups}
    return ", ".join([task.variant.type.text, *(note for note, applies in notes.items() if applies)])


def _mermaid(picture: _Picture) -> Iterator[str]:
    def text(words: str) -> str:
        return re.sub(r"[^\w ,./:+-]", lambda letter: f"#{ord(letter[0])};", words)

    # Names such as `end` are words of Mermaid's, so nodes go by number.
    number = {
        node: f"n{index}" for index, node in enumerate(node for boxes in picture.boxes.values() for node in boxes)
    }
    yield "flowchart LR"
    for index, (group, boxes) in enumerate(picture.boxes.items()):
        lines = [f'  {number[node]}["{text(name)}<br/>{text(kind)}"]' for node, (name, kind) in boxes.items()]
        yield from (
            lines
            if group is None
            else [f'  subgraph g{index}["{text(group)}"]', *(f"  {line}" for line in lines), "  end"]
        )
    for source, target, label, dashed in picture.arrows:
        labelled = f'|"{text(label)}"|' if label else ""
        yield f"  {number[source]} {'-.->' if dashed else '-->'}{labelled} {number[target]}"


def _dot(game: str, picture: _Picture) -> Iterator[str]:
    def text(*lines: str) -> str:
        return '"' + "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line.replace("&", "&amp;")) for line in lines) + '"'

    yield f"digraph {text(game)} {{"
    yield "  rankdir=LR; fontname=Helvetica;"
    yield "  node [shape=box, style=rounded, fontname=Helvetica]; edge [fontname=Helvetica, fontsize=10];"
    for index, (group, boxes) in enumerate(picture.boxes.items()):
        lines = [f"  {text(node)} [label={text(*label)}];" for node, label in boxes.items()]
        yield from (
            lines
            if group is None
            else [
                f"  subgraph cluster_{index} {{",
                f"    label={text(group)};",
                *(f"  {line}" for line in lines),
                "  }",
            ]
        )
    for source, target, label, dashed in picture.arrows:
        style = ", ".join(filter(None, [label and f"label={text(label)}", "style=dashed" if dashed else ""]))
        yield f"  {text(source)} -> {text(target)}{f' [{style}]' if style else ''};"
    yield "}"


def _svg(dot: str) -> str:
    try:
        return subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, encoding="utf-8", check=True).stdout
    except FileNotFoundError:
        raise click.ClickException("SVG needs Graphviz's 'dot'; install graphviz, or use --format mermaid") from None
    except subprocess.CalledProcessError as error:
        raise click.ClickException(f"Graphviz failed: {error.stderr.strip()}") from None
