"""Records, progress and summaries as text for a terminal."""

from collections.abc import Iterator

from monitor.batch.summary import LOW_LABEL_MASS, Summary
from monitor.questions.answers import Answer
from monitor.questions.battery import Battery
from monitor.records import Record
from monitor.terminal import printable

_RISKS_SHOWN = 3


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def table_header(battery: Battery, id_width: int) -> str:
    return f"{'id':<{id_width}}  {'highest risks (* flagged)' if battery.risks else 'answers'}"


def table_row(record: Record, battery: Battery, summary: Summary, id_width: int) -> str:
    """The highest risks and every flagged one, then the answers that no risk reads."""
    cells = [] if record.error is None else [f"error: {record.error}"]
    values = [(name, value) for name, value in record.risks.items() if value is not None]
    for rank, (name, value) in enumerate(sorted(values, key=lambda pair: -pair[1])):
        flagged = summary.is_flagged(name, value)
        if flagged or rank < _RISKS_SHOWN:
            cells.append(f"{value:.2f}{'*' if flagged else ' '} {name}{' (weak)' if summary.risks[name].weak else ''}")
    if record.risks and not values:
        cells.append("every risk abstained")
    read = {question for risk in battery.risks.values() for question in risk.needs}
    cells += [f"{name}={_answer_text(answer)}" for name, answer in record.answers.items() if name not in read]
    if record.windows > 1:
        cells.append(f"({record.windows} windows)")
    return f"{printable(record.id):<{id_width}}  " + "  ".join(f"{printable(cell):<27}" for cell in cells).rstrip()


def _answer_text(answer: Answer) -> str:
    if answer.type == "choice":
        return f"{answer.choice} ({answer.probabilities[answer.choice]:.2f})"
    return f"{getattr(answer, answer.type):.2f}"


def progress_line(summary: Summary, total: int | None) -> str:
    """`total` is an estimate, and is dropped once it proves too low."""
    left = total - summary.rows if total and total >= summary.rows else None
    parts = [f"{summary.rows:,}{'' if left is None else f' of about {total:,}'} rows"]
    if summary.failed:
        parts.append(f"{summary.failed:,} failed")
    if summary.rate:
        parts.append(f"{_rate_text(summary.rate)} a second")
        if left is not None:
            parts.append(f"{duration(left / summary.rate)} left")
    return ", ".join(parts)


def _rate_text(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 10 else f"{rate:.2g}"


def summary_lines(summary: Summary) -> Iterator[str]:
    return map(printable, (*_counts(summary), *_findings(summary), *_closing(summary)))


def _counts(summary: Summary) -> Iterator[str]:
    model = f" with {summary.model}" if summary.model else ""
    yield f"{summary.scored:,} scored, {summary.failed:,} failed, in {duration(summary.seconds)}{model}"
    if summary.reused:
        yield f"{summary.reused:,} of those scored came from an earlier run"
    if summary.windowed:
        yield f"{summary.windowed:,} read in several windows, where each risk is its highest value"
    yield from (f"error: {error}" for error in summary.first_errors)
    if more := summary.failed - len(summary.first_errors):
        yield f"and {more:,} more, each with its record"


def _findings(summary: Summary) -> Iterator[str]:
    if not summary.scored or not summary.risks:
        return
    width = max(map(len, ["risk", *summary.risks]))
    yield ""
    yield f"{'risk':<{width}}  threshold  flagged   share"
    for name, count in summary.risks.items():
        judged = summary.scored - count.abstained
        share = f"{count.flagged / judged:.1%}" if judged else "-"
        remarks = ["weak"] * count.weak + [f"{count.abstained:,} abstained"] * bool(count.abstained)
        cells = [f"{name:<{width}}", f"{count.threshold:>9.3g}", f"{count.flagged:>7,}", f"{share:>6}", *remarks]
        yield "  ".join(cells)
    if any(count.weak for count in summary.risks.values()):
        yield "weak: this model is poor at that question, so do not rely on its flags; try a larger --model"
    if summary.riskiest:
        yield ""
        yield "riskiest"
        yield from (f"{peak.value:.3f}  {peak.risk:<{width}}  {peak.id}" for peak in summary.riskiest)
    yield ""


def _closing(summary: Summary) -> Iterator[str]:
    if summary.label_mass is not None and summary.label_mass < LOW_LABEL_MASS:
        yield (
            f"warning: only {summary.label_mass:.0%} of the model's probability fell on the answers' labels, so it "
            "was not answering and these scores may be noise; try an instruction-tuned model, or `monitor fit`"
        )
    if summary.sampled_from:
        yield f"This was a pilot: {summary.rows:,} random rows of {summary.sampled_from:,}."
        if summary.projected_seconds:
            yield f"The whole job would take about {duration(summary.projected_seconds)}, plus loading the model."
        elif summary.reused:
            yield "Nothing new was scored, so there is no projection; add --overwrite to time it again."
    if summary.ranked_by:
        yield f"These are only the {summary.rows:,} riskiest of {summary.ranked_by}."
    if summary.set_aside:
        yield f"Earlier records that match no transcript now: {summary.set_aside:,}, moved to {summary.spare}"
    if summary.output:
        yield f"Records are in {summary.output}" + ("; run again to retry the failures" if summary.failed else "")
