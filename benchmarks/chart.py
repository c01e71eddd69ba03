"""Draws docs/images/performance.svg from the first table of docs/performance.md."""

import matplotlib.pyplot as plt

from benchmarks.fleets import OURS, WRITERS
from benchmarks.timing import ROOT

FLEET = "100 x 100"
PANELS = {
    "load + serialize": "A parse cycle, CPU seconds",
    "a worker's load": "A worker's load, CPU seconds",
    "stored": "Stored, MB",
}


def figures_by_work():
    lines = (ROOT / "docs/performance.md").read_text().splitlines()
    rows = ([cell.strip() for cell in line.split("|")[2:]] for line in lines if line.startswith(f"| {FLEET} |"))
    return {work: [float(cell.split()[0]) for cell in cells[: len(WRITERS)]] for work, *cells in rows}


def main():
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": OURS, "font.size": 10})
    figure, panels = plt.subplots(1, len(PANELS), figsize=(9, 2.3), sharey=True, layout="constrained")
    figures = figures_by_work()
    for panel, (work, title) in zip(panels, PANELS.items(), strict=True):
        colours = ["#017cee" if tool == OURS else "#b4bcc4" for tool in WRITERS]
        panel.bar_label(panel.barh(list(WRITERS), figures[work], color=colours), padding=3)
        panel.set(xticks=[], xlim=(0, max(figures[work]) * 1.2))
        panel.set_title(title, loc="left", fontsize=10, fontweight="bold")
        panel.tick_params(left=False)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(ROOT / "docs/images/performance.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
