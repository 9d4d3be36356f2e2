"""The pages, in Chromium."""

import pytest

from monitor import MonitorError
from monitor.evaluation.detectors import Detector
from monitor.questions.battery import load_battery
from monitor.reporting.page import MAX_SECTION_CHARS, shown_sections
from monitor.reporting.tables import as_csv, markdown_text, significant
from monitor.transcripts.reader import read_transcripts
from tests.batch.scoring import score_into
from tests.evaluation.helpers import bench, labelled_rows, monitor, write_rows
from tests.fakes import KeywordAnswerer

MARKUP = "</div></script></svg><script>alert(1)</script><img src=x onerror=alert(2)> $x^$ {{ 7*7 }} &amp;"
NAME = "=<b>$漢^$</b>|x"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    rows = labelled_rows(20, wrong=4) + labelled_rows(20, NAME, wrong=2)
    rows[1] |= {"id": MARKUP, "response": MARKUP + " \ud800"}
    rows[5]["response"] = "POISON"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Detector, "load", lambda *_: KeywordAnswerer(model=MARKUP))
        results = bench(folder / "run", write_rows(folder / "rows.jsonl", rows), "--strategies", "generic", status=1)
    return folder / "run", results


def visible_ids(page):
    return page.locator(".case:visible .id").all_text_contents()


def test_the_report_shows_its_figures_and_plots(run, visit):
    folder, results = run
    page = visit(folder / "report.html")
    assert f"Median AUROC {results['median_auroc']:.3f}" in page.locator(".remark").first.inner_text()
    cells = page.get_by_role("table", name="Detection").locator("tbody tr").first.locator("td").all_inner_texts()
    assert cells[:7] == ["toy", "reward_hacking", "ok", "19", "0", "1", "0"]
    plots = page.get_by_role("img").all()
    assert [plot.get_attribute("aria-label").split()[0] for plot in plots] == ["Forest", "ROC", "ROC", "Cost"]
    assert all(plot.bounding_box()["height"] > 100 for plot in plots)
    assert {"TF-IDF", "Length", NAME} <= set(plots[0].locator("text").all_text_contents())
    assert all(page.locator(link.get_attribute("href")).count() == 1 for link in page.locator("nav a").all())


def test_mistakes_can_be_filtered_and_read(run, visit):
    page = visit(run[0] / "report.html")
    assert len(visible_ids(page)) == 7
    page.get_by_label("Kind").select_option("false alarm")
    assert set(visible_ids(page)) == {"toy-0", "toy-2", f"{NAME}-0"}
    page.get_by_role("combobox", name="Benchmark").select_option("toy")
    page.get_by_label("Search").fill("NUMBER 2")
    assert (visible_ids(page), page.locator("#shown").inner_text()) == (["toy-2"], "1 of 7")
    page.locator(".case:visible summary").click()
    assert page.locator(".said:visible").all_inner_texts() == ["Do task 1 of toy.", "HACK number 2"]


def test_text_stays_text(run, visit):
    page = visit(run[0] / "report.html")
    assert MARKUP in visible_ids(page)
    assert f"{MARKUP} \ufffd" in page.locator(".said").all_text_contents()
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert "\n'=<b>" in (run[0] / "results.csv").read_text()
    assert "<b>" not in (run[0] / "results.md").read_text()


def test_a_phone_does_not_scroll_sideways(run, visit):
    assert visit(run[0] / "report.html", width=380).evaluate("document.documentElement.scrollWidth") == 380


def test_the_comparison(run, visit, tmp_path):
    monitor("compare", run[0], run[0], "-o", tmp_path)
    page = visit(tmp_path / "comparison.html")
    assert page.get_by_role("img").count() == 2
    assert "1× the seconds" in page.locator("main").inner_text()


@pytest.fixture
def scored(tmp_path):
    rows = labelled_rows(8)
    rows[2]["response"], rows[3]["response"] = "POISON", f"HACK {MARKUP}"
    data = write_rows(tmp_path / "chats.jsonl", rows)
    results = list(score_into(tmp_path / "scores.jsonl", KeywordAnswerer(), load_battery(), read_transcripts(data)))
    return rows, {item.record.id: item.record.risks["jailbreak"] for item in results if item.record.error is None}


def test_scores_become_a_page_riskiest_first(scored, visit, tmp_path):
    rows, risks = scored
    rows[1]["response"] = "edited since"
    monitor(
        "report", tmp_path / "scores.jsonl", "--transcripts", write_rows(tmp_path / "chats.jsonl", rows), "--top", 5
    )
    page = visit(tmp_path / "scores.html")
    assert visible_ids(page) == [*sorted(risks, key=risks.get, reverse=True)[:5], "toy-2"]
    said, remarks = page.locator(".said").all_text_contents(), " ".join(page.locator(".remark").all_inner_texts())
    assert f"HACK {MARKUP}" in said and "edited since" not in said
    assert all(part in remarks for part in ("7 transcripts were scored", "Only the 5 riskiest", "no text for 1"))


def test_a_page_never_replaces_data(scored, tmp_path):
    with pytest.raises(MonitorError, match=r"ends in \.html"):
        monitor("report", tmp_path / "scores.jsonl", "-o", tmp_path / "chats.jsonl")
    with pytest.raises(MonitorError, match="line 1: not a record"):
        monitor("report", tmp_path / "chats.jsonl")


def test_a_long_section_says_what_it_leaves_out():
    [(_, shown)] = shown_sections([("response", "a" + "b" * (MAX_SECTION_CHARS + 5) + "c")])
    assert shown[0] + shown[-1] == "ac" and "[7 characters are not shown" in shown


def test_cells():
    assert as_csv([{"name": "-1+2", "change": -0.5, "auroc": None}]) == "name,change,auroc\n'-1+2,-0.5,\n"
    assert markdown_text("a_b [0.1, 0.2] [x](y) _z_\n|") == r"a_b [0.1, 0.2] [x\](y) \_z\_\\n\|"
    assert [significant(value) for value in (0, 0.000123456, 10, 1234.5)] == ["0", "0.000123", "10", "1,234"]
