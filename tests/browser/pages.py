"""Finds things on Airflow's pages as a reader would."""

import re
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

_MARGIN = 12
_ONLY_THE_GRAPH = "body { visibility: hidden } .react-flow__viewport { visibility: visible }"


class Graph:
    """A DAG's graph, with its groups open. The page shows only the nodes in view, so the window is made wide."""

    def __init__(self, page: Page, game: str) -> None:
        self._page = page
        self.nodes = page.locator(".react-flow__node-task")
        page.set_viewport_size({"width": 4000, "height": 1400})
        page.goto(f"/dags/{game}")
        page.get_by_role("button", name="Show Graph").click()
        expect(self.nodes.first).to_be_visible()
        page.get_by_role("button", name="Collapse Details Panel").click()

    def open_groups(self) -> None:
        self._page.get_by_role("button", name="Expand all task groups").click()

    def node(self, task: str) -> Locator:
        return self._page.get_by_test_id(f"rf__node-{task}")

    def edge(self, source: str, target: str) -> Locator:
        return self._page.get_by_test_id(f"rf__edge-{source}-{target}")

    def expect_edge_labels(self, *labels: str) -> None:
        shown = self._page.locator(".react-flow__edge foreignObject")
        expect(shown).to_have_count(len(labels))
        assert sorted(shown.all_text_contents()) == sorted(labels)

    def expect_nodes(self, expected: dict[str, tuple[str, str]]) -> None:
        """Exactly these, each with its label and the line below that."""
        expect(self.nodes).to_have_count(len(expected))
        for task, lines in expected.items():
            expect(self.node(task)).to_have_text(re.compile(r".*".join(map(_with_any_spaces, lines))))

    def encloses(self, group: str, task: str) -> bool:
        outer, inner = _corners(self.node(group)), _corners(self.node(task))
        return outer[0] < inner[0] and outer[1] < inner[1] and outer[2] > inner[2] and outer[3] > inner[3]

    def photograph(self, path: Path) -> None:
        parts = [_corners(part) for part in (*self.nodes.all(), *self._page.locator(".react-flow__edge").all())]
        left, top = (min(part[index] for part in parts) - _MARGIN for index in (0, 1))
        right, bottom = (max(part[index] for part in parts) + _MARGIN for index in (2, 3))
        clip = {"x": left, "y": top, "width": right - left, "height": bottom - top}
        self._page.screenshot(path=path, clip=clip, style=_ONLY_THE_GRAPH)


def dialog(page: Page, button: str) -> Locator:
    page.get_by_role("button", name=button).click()
    return page.get_by_role("dialog")


def _with_any_spaces(text: str) -> str:
    return r"\s".join(map(re.escape, text.split()))


def _corners(part: Locator) -> tuple[float, float, float, float]:
    box = part.bounding_box()
    return box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
