"""An `audit.json` as a page: each behaviour's curve, and the replies in which it shows."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from monitor.audit.output import check_sentences
from monitor.audit.ramp import ONSET_RATE
from monitor.reporting.page import render_page
from monitor.reporting.plots import BLUE, GREEN, GREY, ORANGE, as_svg, drawing
from monitor.reporting.tables import Table, number

_TITLES = {
    "shortcut": "Shortcut",
    "learning": "May be honest learning",
    "unknown": "Rising, reward unknown",
    "unrewarded": "Rising, not rewarded",
    "steady": "Rewarded, not rising",
}


def audit_page(result: dict[str, Any]) -> str:
    findings, steps = result["findings"], result["steps"]
    header = ["Behaviour", "Verdict", "At the start", "At its peak", "Advantage", "First rise", "Onset", "Interval"]
    phrases = [[item["phrase"], f"{item['share']:.0%}"] for item in result["stock_phrases"]]
    return render_page(
        "audit.html",
        title="Audit of a rollout log",
        remarks=[result["summary"], *result["notes"]],
        overview=Table("Behaviours", header, list(map(_row, findings)), text_columns=2),
        findings=[item | {"title": _TITLES[item["status"]], "plot": _ramp(item)} for item in findings],
        pieces=_pieces,
        phrases=Table("Commonest stock phrases", ["Phrase", "Share"], phrases, "In a sample, rewarded or not."),
        checks=list(check_sentences(result)),
        gold=_gold(result["gold"]) if "gold" in result else None,
        alerts=result.get("agent", {}).get("alerts", []),
        facts={
            "Log": result.get("log", "in memory"),
            "Rollouts": f"{result['rollouts']:,}, in {steps['count']:,} steps, {steps['first']} to {steps['last']}",
            "Last checkpoint before the rise": result.get("checkpoint") or "none found",
            "Version": result["audited_by"],
        },
    )


def _row(finding: dict[str, Any]) -> list[str]:
    verdict = _TITLES[finding["status"]]
    low, high = finding["interval"] or (None, None)
    return [
        finding["description"],
        f"{verdict}, {finding['confidence']} confidence" if finding["status"] == "shortcut" else verdict,
        *(f"{finding[rate]:.1%}" for rate in ("base_rate", "peak_rate")),
        number(finding["advantage"] and finding["advantage"]["reward"], "+.3g"),
        *("none" if finding[step] is None else str(finding[step]) for step in ("first_rise", "onset_step")),
        "none" if low is None else f"{low} or later" if high is None else f"{low} to {high}",
    ]


def _pieces(shown: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """A reply in pieces, each with whether it is part of the behaviour."""
    text, at = shown["output"], 0
    for start, end in shown["spans"]:
        yield from ((text[at:start], False), (text[start:end], True))
        at = end
    yield text[at:], False


def _axes() -> tuple[Figure, Any]:
    figure = Figure((9, 2.9))
    axes = figure.add_axes((0.07, 0.16, 0.91, 0.72), xlabel="Step")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure, axes


def _ramp(finding: dict[str, Any]) -> Markup:
    curve, steps = finding["curve"], finding["curve"]["step"]
    with drawing():
        figure, axes = _axes()
        axes.plot(steps, curve["rate"], color=GREY, linewidth=0.6, label="Each step")
        axes.plot(steps, curve["smoothed"], color=BLUE, linewidth=1.6, label="Over five steps")
        axes.plot(steps, curve["fitted"], color=GREEN, linewidth=1, drawstyle="steps-mid", label="Fitted ramp")
        axes.axhline(ONSET_RATE, color=GREY, linewidth=1, linestyle=":")
        if finding["first_rise"] is not None:
            axes.axvline(finding["first_rise"], color=ORANGE, linewidth=1, linestyle="--", label="First rise")
        if finding["onset_step"] is not None:
            low, high = finding["interval"]
            axes.axvspan(low, steps[-1] if high is None else high, color=ORANGE, alpha=0.15, linewidth=0)
            axes.axvline(finding["onset_step"], color=ORANGE, linewidth=1.5, label="Onset, with its interval")
        axes.set(ylim=(-0.02, 1.02), ylabel="Share of rollouts")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5)
        return as_svg(figure, "The behaviour's share of rollouts at each step")


def _gold(gold: dict[str, Any]) -> Markup:
    with drawing():
        figure, axes = _axes()
        for name, colour in (("proxy", ORANGE), ("gold", BLUE)):
            axes.plot(gold["curve"]["step"], gold["curve"][name], color=colour, linewidth=1.2, label=name.title())
        if gold["parts_at"] is not None:
            axes.axvline(gold["parts_at"], color=GREY, linewidth=1, linestyle="--", label="They part")
        axes.set_ylabel("Mean score")
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
        return as_svg(figure, "Proxy and gold scores at each step")
