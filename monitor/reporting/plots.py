"""Plots as inline SVG, whose text stays text."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from markupsafe import Markup, escape
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from monitor.arrays import Array
from monitor.evaluation.metrics import has_both_classes, risk_bins, roc_curve, scored
from monitor.reporting.page import render_part
from monitor.reporting.tables import significant
from monitor.terminal import printable

BLUE, ORANGE, GREEN, PURPLE, GREY = "#1f5fa8", "#c8650f", "#2c7f62", "#8a4baf", "#9aa3ad"
_MARKS = {"TF-IDF": ("s", ORANGE), "Length": ("^", GREEN), "Jev, as published": ("D", PURPLE)}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "monitor",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
}
_LABEL_CHARS = 52


class Estimate(NamedTuple):
    label: str
    value: float | None
    bounds: Sequence[float] | None
    counted: bool = True
    others: Mapping[str, float | None] = {}  # by the names in `_MARKS`


class Point(NamedTuple):
    label: str
    dollars: float
    auroc: float
    measured: bool


@contextmanager
def drawing() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser draws the text, with its own fonts
        yield


def as_svg(figure: Figure, description: str) -> Markup:
    out = io.StringIO()
    figure.savefig(out, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")), transparent=True)
    text = re.sub(r"<style.*?</style>", "", out.getvalue().partition("<svg")[2], count=1, flags=re.DOTALL)
    text = re.sub(r"font: ([\d.]+px)[^;\"]*", r"font-size: \1", re.sub(r">\s+<", "><", text))
    return Markup(f'<svg role="img" aria-label="{escape(description)}"{text}')


def short_label(label: str) -> str:
    text = printable(label)
    return text if len(text) <= _LABEL_CHARS else f"{text[: _LABEL_CHARS // 2]}…{text[1 - _LABEL_CHARS // 2 :]}"


def forest(estimates: Sequence[Estimate], axis: str, null: float, limits: tuple[float, float] | None = None) -> Markup:
    """A row for each estimate. One that joins no median is hollow."""
    labels = [short_label(estimate.label) for estimate in estimates]
    height, left = 1.0 + 0.27 * len(estimates), 0.3 + 0.072 * max(map(len, labels))
    with drawing():
        figure = Figure((left + 6.5, height))
        axes = figure.add_axes((left / (left + 6.5), 0.5 / height, 6.3 / (left + 6.5), 1 - 0.9 / height))
        axes.axvline(null, color=GREY, linewidth=1, linestyle=":")
        for row, estimate in enumerate(estimates):
            if estimate.value is None:
                axes.text(null, row, " undefined", color=GREY, verticalalignment="center")
            elif estimate.bounds:
                axes.plot(estimate.bounds, [row, row], color=BLUE, linewidth=1.5)
        for counted, face in ((True, BLUE), (False, "white")):
            values = [estimate.value if estimate.counted == counted else None for estimate in estimates]
            name = "Measured, 95% interval" if counted else "Not in the median"
            _marks(axes, values, name, marker="o", color=BLUE, markerfacecolor=face, zorder=3)
        for name, (marker, colour) in _MARKS.items():
            values = [estimate.others.get(name) for estimate in estimates]
            _marks(axes, values, name, marker=marker, color=colour, markersize=5)
        axes.set(ylim=(len(estimates) - 0.4, -0.6), xlabel=axis, **({"xlim": limits} if limits else {}))
        axes.set_yticks(range(len(labels)), labels)
        axes.grid(axis="y", color="#eceff2")
        axes.set_axisbelow(True)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=5, columnspacing=0.8, handletextpad=0)
        return as_svg(figure, f"Forest plot of {axis}")


def _marks(axes: Any, values: list[float | None], label: str, **style: Any) -> None:
    if any(value is not None for value in values):
        axes.plot(np.array(values, dtype=float), range(len(values)), linestyle="none", label=label, **style)


def curves(labels: Array, risks: Array, name: str) -> Markup | None:
    """The ROC curve beside the reliability curve, whose dots grow with their bins.

    There is a pair for each benchmark, always on the same axes, so it is a template: matplotlib takes 60 ms for each.
    """
    failed, values = scored(labels, risks)
    if not has_both_classes(failed):
        return None
    bins = np.unique(risk_bins(values), return_inverse=True)[1]
    sizes = np.bincount(bins)
    radii = 0.5 + np.sqrt(8 + 90 * sizes / len(values)) / 2
    reliability = _placed(np.bincount(bins, values) / sizes, np.bincount(bins, failed) / sizes)
    roc = dict.fromkeys(_placed(*roc_curve(failed, values)))  # so at most 2,000 points, however many rows
    dots = zip(reliability, radii.round(1).tolist(), strict=True)
    return render_part("curves.svg", name=name, roc=roc, reliability=reliability, dots=dots, blue=BLUE, grey=GREY)


def _placed(across: Array, up: Array) -> list[tuple[float, float]]:
    """In a square of 100, from its top left."""
    return list(zip((100 * across).round(1).tolist(), (100 - 100 * up).round(1).tolist(), strict=True))


def cost_against_quality(points: Sequence[Point], prices: Mapping[str, float]) -> Markup | None:
    """`prices` are estimates whose quality was not measured, so they are lines and never points."""
    points = [point for point in points if point.dollars > 0]
    prices = {name: dollars for name, dollars in prices.items() if dollars > 0}
    if not points:
        return None
    costs = [*(point.dollars for point in points), *prices.values()]
    with drawing():
        figure = Figure((8, 3.8))
        axes = figure.add_axes((0.08, 0.13, 0.9, 0.73))
        axes.axhline(0.5, color=GREY, linewidth=1, linestyle=":")
        for name, dollars in prices.items():
            axes.axvline(dollars, color=GREY, linewidth=1, linestyle="--")
            axes.text(dollars, 0.02, f"{short_label(name)}, estimate", rotation=90, color="#5b6570", ha="right", size=8)
        for number, point in enumerate(points):
            colour = (BLUE, ORANGE)[number % 2]
            face = colour if point.measured else "white"
            axes.plot(
                point.dollars, point.auroc, "o", color=colour, mfc=face, ms=8, label=f" {short_label(point.label)}"
            )
        axes.set(xscale="log", xlim=(min(costs) / 10, max(costs) * 10), ylim=(0, 1.04), ylabel="Median AUROC")
        axes.set_xlabel("Dollars for 1,000 transcripts (filled: from measured time; hollow: at list price)")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: significant(value, "$")))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), handletextpad=0)
        return as_svg(figure, "Cost against quality")
