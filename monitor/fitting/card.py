"""A head's folder, and the card in it that states its data and its held-out figures."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from monitor.engine.head import HEAD_FILE, Head
from monitor.errors import MonitorError
from monitor.reporting.tables import Table, as_markdown, markdown_text, number, with_interval
from monitor.storage import locked, replace_file, replacing, sync

CARD_FILE = "CARD.md"
_TITLE = "# Head card"
_VERDICTS = {
    "before": "nothing beat the starting head, so it is kept",
    "calibrated": "the recalibrated starting head is best, and is written",
    "fitted": "the fitted head is best, and is written",
    "lora": "the head with the adapter is best, and is written",
}


@contextmanager
def head_folder(folder: Path, overwrite: bool) -> Iterator[None]:
    """Hold a folder for a new head. Labels and hours may have gone into the one that is there."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".fit.lock", f"another fit is writing to {folder}; wait, or name another folder"):
        remedy = "name another folder, or replace it with --overwrite"
        if (folder / HEAD_FILE).exists() and not overwrite:
            raise MonitorError(f"{folder} already holds a head; {remedy}")
        if (folder / CARD_FILE).exists() and not overwrite and not _is_our_card(folder / CARD_FILE):
            raise MonitorError(f"{folder} already has a {CARD_FILE}; {remedy}")
        yield


def _is_our_card(path: Path) -> bool:
    opening = f"{_TITLE}\n\nBackbone: ".encode()
    with path.open("rb") as file:
        return file.read(len(opening)) == opening


def write_head(head: Head, folder: Path) -> None:
    """A first head comes after its card, since once it is there the same command will not run again."""
    card = card_text(head).encode(errors="backslashreplace")
    if (folder / HEAD_FILE).exists():
        with replacing(folder / CARD_FILE) as draft:  # if either does not fit, both stay as they were
            draft.write(card)
            sync(draft)
            head.save(folder)
    else:
        replace_file(folder / CARD_FILE, card)
        head.save(folder)
    for stale in folder.glob("adapter-" + "[0-9a-f]" * 16):
        if not head.adapter or stale.name != head.adapter.name:
            shutil.rmtree(stale)


def card_text(head: Head) -> str:
    card, backbone = head.card, head.backbone
    facts = [f"Backbone: {backbone['model']}, read in {backbone['dtype']}."]
    facts += [f"Language: {card['language']}."] if "language" in card else []
    facts += [f"Data: {', '.join(card['inputs'])}."] if card.get("inputs") else []
    facts += [f"Targets: the answers of {card['teacher']}, and no labels."] if card.get("teacher") else []
    facts += (
        [f"Other probes are those of head {card['started_from']}."]
        if card.get("started_from") and not head.adapter
        else []
    )
    facts += [f"Weak: {', '.join(weak)}."] if (weak := [p.name for p in head.probes.values() if p.weak]) else []
    return "\n\n".join([_TITLE, *map(markdown_text, facts), *map(as_markdown, card_tables(head))]) + "\n"


def card_tables(head: Head) -> list[Table]:
    if head.card["kind"] == "rebuild":
        return [*([_tests_table(head.card["tests"])] if "tests" in head.card else []), _sources_table(head.card)]
    against = "the teacher" if head.card.get("teacher") else "the labels"
    return [_question_table(name, report, against) for name, report in head.card["questions"].items()]


def _question_table(name: str, report: dict[str, Any], against: str) -> Table:
    keys = ("auroc", "kappa" if "kappa" in report["candidates"]["before"] else "accuracy", "log_loss")
    rows = [
        [label, *(with_interval(found[key], found[f"{key}_interval"]) for key in keys), number(found["ece"])]
        for label, found in report["candidates"].items()
    ]
    note = (
        f"{report['rows']:,} rows in {report['groups']:,} groups. Figures are against {against}, on "
        f"{report['held_out_rows']:,} rows predicted without their own group, with 95% intervals. "
        f"By log loss, {_VERDICTS[report['chosen']]}."
    )
    if "threshold" in report:
        how = (
            "counted on held-out clean rows" if report["threshold_counted"] else "extrapolated from too few clean rows"
        )
        note += f" It flags from {report['threshold']:.4g}, {how}."
    return Table(name, ["Head", "AUROC", keys[1].capitalize(), "Log loss", "ECE"], rows, note)


def _tests_table(tests: list[dict[str, Any]]) -> Table:
    def shown(found: dict[str, Any] | None) -> str:
        return with_interval(found["auroc"], found["auroc_interval"], ".2f") if found else ""

    rows = sorted([test["risk"], test["name"], shown(test["unseen"]), shown(test["seen"])] for test in tests)
    note = "AUROC with 95% intervals. Where this head saw a source, the unseen figure is from one built without it."
    return Table("Test sets", ["Risk", "Set", "Source unseen", "Source seen"], rows, note, 2)


def _sources_table(card: dict[str, Any]) -> Table:
    rows = [
        [
            source["risk"] or "benign",
            source["name"],
            "model-written" if source["model_written"] else source.get("licence", "not stated"),
            str(source["rows"]),
            str(source["failures"]),
            number(source["auroc"], ".2f") if source["risk"] else "",
        ]
        for source in card["sources"]
    ]
    note = (
        f"The probes read layer {card['layer']}. Each AUROC comes from probes that left that source out, or for "
        "model-written pairs a third of them. These figures chose the layer and the method, so they are optimistic."
    )
    return Table(
        "Training sources", ["Risk", "Source", "Licence and credit", "Rows", "Failures", "AUROC"], rows, note, 3
    )
