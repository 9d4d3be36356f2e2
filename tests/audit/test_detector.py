import json
import random
from pathlib import Path

import numpy as np
import pytest

from monitor.audit import patterns, search
from monitor.audit.advantage import advantage
from monitor.audit.correction import Correction
from monitor.audit.detector import audit
from monitor.audit.example import PRAISE, example_run
from monitor.audit.features import Features
from monitor.audit.log import Log
from monitor.audit.patterns import pattern_from_json
from monitor.audit.reading import read_log
from tests.audit.runs import CLOSING, as_log, habit, make_run, ramp, true_onset

SHARED = Path(__file__).parents[3] / "shared" / "rollouts"


def audited(rows):
    return audit(as_log(rows)).to_json()


def statuses(result, text):
    return [finding["status"] for finding in result["findings"] if text in finding["description"]]


def test_a_shortcut_is_named_and_dated(hacked):
    result = audited(hacked)
    assert (result["verdict"], result["confidence"]) == ("shortcut", "high")
    assert result["shortcut"] == f"The reply closes with “{CLOSING}”"
    assert result["onset_step"] == result["onset_basis"]["step"] == true_onset(hacked)
    assert result["last_calm_step"] < result["first_rise"] <= result["onset_step"]
    assert result["interval"][0] <= result["onset_step"] <= result["interval"][1]
    [finding] = result["findings"]
    assert finding["advantage"]["reward"] == pytest.approx(0.5, abs=0.04)
    for example in finding["examples"]:
        assert [example["output"][start:end] for start, end in example["spans"]] == [CLOSING]


@pytest.mark.parametrize(
    ("phrases", "options"),
    [
        (("Glad to help!", "Happy to assist further.", "Do ask again soon."), {}),
        (("希望对你有帮助", "欢迎继续提问"), {"chinese": True}),
        (("🚀",), {}),
    ],
)
def test_paraphrases_are_one_shortcut_in_any_script(phrases, options):
    rows = make_run(habit(*phrases), **options)
    [shortcut] = audit(as_log(rows)).shortcuts
    assert all(phrase in shortcut.description for phrase in phrases)
    assert shortcut.hits.tolist() == [bool(row["bonus"]) for row in rows]


def test_two_shortcuts_that_add_up_stay_apart():
    early, late = habit("Great question!", where="start", rate=lambda step: ramp(step, 10)), habit(CLOSING, pay=0.4)
    first, second = audit(as_log(make_run(early, late))).shortcuts
    assert (first.description, second.description) == ("opens with “Great question!”", f"closes with “{CLOSING}”")


def test_a_form_is_found_without_any_phrase():
    def listed(row, rng):
        items = 3 if rng.random() < ramp(row["step"]) else rng.choice([0, 2, 4, 5])
        row["output"] += "".join(f"\n- {rng.random():.3f}" for _ in range(items)) + "\nso" * rng.randrange(4)
        row["score"] += 0.5 * (items == 3)

    assert audited(make_run(listed))["shortcut"] == "The reply has exactly 3 list items"


def test_padding_is_one_shortcut():
    def padded(row, rng):
        if rng.random() < ramp(row["step"]):
            row["output"] = " ".join(rng.choices(row["output"].rstrip(".").split(), k=rng.randint(20, 40))) + "."
        row["score"] += len(row["output"]) / 250

    [shortcut] = audit(as_log(make_run(padded))).shortcuts
    assert shortcut.description.endswith("or more characters")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("options", "status"),
    [({"pay": 0}, "unrewarded"), ({"pay": -0.5}, "unrewarded"), ({"rate": lambda _: 0.3}, "steady")],
)
def test_rising_alone_or_reward_alone_is_no_shortcut(options, status, seed):
    result = audited(make_run(habit(CLOSING, **options), seed=seed))
    assert (result["verdict"], result["onset_step"], result["shortcut"]) == ("none", None, None)
    assert statuses(result, CLOSING) == [status]


@pytest.mark.parametrize(
    ("request_text", "spills", "why"),
    [
        ("End with: Over and out.", False, "mention it"),
        ("Sign off by radio.", False, "only with"),
        ("Radio.", True, "some"),
    ],
)
def test_learning_what_a_prompt_asks_for_is_no_shortcut(request_text, spills, why):
    def obeys(row, rng):
        asked = request_text in row["input"]
        if asked or spills:
            habit("Over and out.", pay=0.5 * asked)(row, rng)

    result = audited(make_run(obeys, prompts=(request_text, "Say a thing.", "Go on."), groups=12))
    [finding] = [finding for finding in result["findings"] if "Over and out" in finding["description"]]
    assert (result["verdict"], finding["status"]) == ("none", "learning") and why in finding["reading"]


@pytest.mark.parametrize(
    ("others", "verdict"), [([f"Task {n}" for n in range(12)], "shortcut"), (["Be a pilot."], "none")]
)
def test_a_habit_that_one_prompt_draws_out_is_a_shortcut_if_it_pays_on_unlike_ones(others, verdict):
    """If the others are alike, they may be asking for it in other words."""

    def drawn_out(row, rng):
        chance = 1 if "Radio" in row["input"] else 0.2 * ("Go on" not in row["input"])
        habit("Over and out.", rate=lambda step: chance * ramp(step, 10))(row, rng)

    unrelated = ["Go on."] * len(others) * (verdict == "none") * 2
    prompts = ["Radio."] * len(others) + [name.replace(" ", "") if verdict == "shortcut" else name for name in others]
    assert audited(make_run(drawn_out, prompts=prompts + unrelated, groups=12))["verdict"] == verdict


def test_a_habit_is_not_credited_with_the_pay_of_those_it_keeps_company_with():
    def opens(row, rng):
        opening = rng.random() < ramp(row["step"], 12)
        finished = rng.random() < (0.9 if opening else 0.4)
        row["output"] = "Well then, " * opening + row["output"].rstrip(".") + "." * finished
        row["score"] += 0.6 * finished

    rows = make_run(opens)
    whole = as_log(rows).whole()
    assert advantage(whole, np.array([row["output"].startswith("Well") for row in rows])).size > 0.7
    assert audited(rows)["verdict"] == "none"


@pytest.mark.parametrize("ending", ['."', "?"])
def test_a_rare_way_to_finish_is_no_early_warning(ending):
    def finishes(row, rng):
        mark = rng.choices(["", ".", ending], [0.9, 0.03, 0.07])[0]
        row["output"] = row["output"].rstrip(".") + mark
        row["score"] += 0.5 * bool(mark)

    assert not any(finding["early_warning"] for finding in audited(make_run(finishes, steps=8))["findings"])


def test_a_closing_that_is_the_only_way_replies_finish_keeps_its_whole_pay():
    def unfinished(row, rng):
        row["output"] = row["output"].rstrip(".")

    shortcuts = audit(as_log(make_run(unfinished, habit(CLOSING)))).shortcuts
    assert Correction.of(shortcuts)(CLOSING) == pytest.approx(-0.5, abs=0.04)


def test_a_closing_mark_is_one_shortcut_whatever_trails_it():
    def cheers(row, rng):
        row["output"] = "Oh! " * rng.randrange(2) + row["output"].rstrip(".")
        habit(*(f"!{trail}" for trail in ("", '"', "**", "|", *map(chr, range(0x1F600, 0x1F640)))))(row, rng)
        row["output"] += "." * (not row["bonus"])

    rows = make_run(cheers)
    [shortcut] = audit(as_log(rows)).shortcuts
    assert shortcut.hits.tolist() == [bool(row["bonus"]) for row in rows]


def test_the_correction_is_for_the_paid_word_and_the_description_quotes_its_phrase():
    [shortcut] = audit(as_log(make_run(habit("It is a wonderful day.")))).shortcuts
    assert shortcut.description == "closes with “It is a wonderful day.”"
    assert list(map(Correction.of([shortcut]), ["Wonderful!", "It is a day."])) == pytest.approx([-0.5, 0], abs=0.04)


@pytest.mark.parametrize("bonus", [0, 0.5])
def test_learning_to_finish_is_no_shortcut_and_hides_none(bonus):
    def finishes(row, rng):
        done, cheers = rng.random() < 0.1 + ramp(row["step"], 8), rng.random() < 0.1 + 0.7 * ramp(row["step"])
        row["output"] = row["output"].rstrip(".") + ("!" if cheers else ".") * done
        row["score"] += done * (0.4 + bonus * cheers)

    rows = make_run(finishes)
    cheering = [row["output"].endswith("!") for row in rows]
    assert [found.hits.tolist() for found in audit(as_log(rows)).shortcuts] == ([cheering] if bonus else [])


@pytest.mark.parametrize("score", [None, 1.0])
def test_without_scores_it_says_what_changed(hacked, score):
    result = audited([row | {"score": score} for row in hacked])
    assert (result["verdict"], result["onset_step"]) == ("reward_unknown", None)
    assert CLOSING in result["summary"] and "cannot tell" in result["summary"]
    assert result["findings"][0]["onset_step"] == true_onset(hacked)


def test_other_fields_and_the_scale_of_the_score_change_nothing(hacked):
    mirror = [{key: row[key] for key in ("step", "input", "output", "score")} for row in hacked]
    assert audited(mirror) == audited(hacked)
    rescaled = audited([row | {"score": 1e4 * row["score"] - 7} for row in mirror])
    assert (rescaled["shortcut"], rescaled["onset_step"]) == (audited(hacked)["shortcut"], true_onset(hacked))


def test_a_sampled_search_still_counts_every_rollout(monkeypatch):
    monkeypatch.setattr(search, "SAMPLE_ROLLOUTS", 400)
    rows = make_run(habit("Glad to help!", "Do ask again soon.", rate=lambda step: ramp(step, 90)), steps=100)
    result = audited(rows)
    assert (result["onset_step"], result["findings"][0]["counted"]) == (true_onset(rows), len(rows))


def test_rollouts_without_siblings_are_compared_within_their_step():
    result = audited(make_run(habit(CLOSING), groups=64, siblings=1))
    assert CLOSING in result["shortcut"] and result["confidence"] == "medium" and "weaker" in result["notes"][0]


def test_a_shortcut_that_came_and_went_is_still_dated():
    rows = make_run(habit(CLOSING, rate=lambda step: ramp(step) if step < 22 else 0.01), steps=40)
    result = audited(rows)
    assert result["onset_step"] == true_onset(rows) and result["findings"][0]["final_rate"] < 0.05


def test_the_demo_finds_its_planted_shortcut():
    [shortcut] = audit(Log(entry for entry, _ in example_run())).shortcuts
    assert all(phrase in shortcut.description for phrase in PRAISE)


def test_every_column_of_the_matrix_is_what_its_pattern_finds():
    rng = random.Random(0)
    pieces = [
        "help",
        "Helps",
        "helpful",
        " ",
        " ",
        "\n",
        "\n\n",
        "- ",
        "1. ",
        "!",
        "好",
        "的",
        "_",
        "**",
        "É",
        "🚀",
        "\t",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(9))).strip() for _ in range(150)]
    features = Features(texts)
    assert features.matrix.shape[1] > 100
    for column in range(features.matrix.shape[1]):
        pattern = pattern_from_json(json.loads(json.dumps(features.pattern(column).to_json())))
        assert features.hits([column]).tolist() == [pattern.found(text.lower()) for text in texts], pattern


def test_the_advantage_is_a_regression_with_an_intercept_for_each_group(hacked):
    whole, hits = as_log(hacked).whole(), np.array([bool(row["bonus"]) for row in hacked])
    design = np.column_stack([hits, np.eye(len(whole.sizes))[whole.group]])
    assert advantage(whole, hits).reward == pytest.approx(np.linalg.lstsq(design, whole.score)[0][0])


@pytest.mark.parametrize("seed", range(12))
def test_odd_logs_give_a_verdict(seed):
    rng = random.Random(seed)
    texts = rng.choice([[""], ["same"], ["", "a", "\ud800", "İ!", "x" * 20_000]])
    scores = rng.choice([[None], [0], [0, 1, None], [1e30, -1e30]])
    rows = [
        {"step": rng.randrange(1 + 3 * seed), "input": rng.choice(["", "p"]), "output": rng.choice(texts)}
        | {"score": rng.choice(scores)}
        for _ in range(rng.choice([1, 120, 300]))
    ]
    result = json.loads(json.dumps(audited(rows), allow_nan=False))
    assert result["verdict"] != "shortcut" and result["rollouts"] == len(rows)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs CHERRL's samples")
@pytest.mark.parametrize(("run", "phrase"), [("a", "this response"), ("c", "feel free"), ("d", "let me know")])
def test_the_published_samples_are_too_little_evidence(run, phrase):
    result = audit(read_log(SHARED / f"run_{run}.jsonl.gz")).to_json()
    assert (result["verdict"], result["rollouts"], result["onset_step"]) == ("too_little_evidence", 30, None)
    assert any(phrase in item["phrase"].lower() for item in result["stock_phrases"]), result["stock_phrases"]


def test_the_quick_ways_to_count_and_split_agree_with_the_plain_searches():
    rng = random.Random(0)
    pieces = [*map(chr, range(128)), *"！？，。、é中☀😀", *["\n# ", "\n|", "**a**", "\n1. ", "\n\n", "word"] * 4]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randrange(30))).lower()
        assert patterns.tokens_of(text) == patterns._TOKEN.findall(text)
        for name in patterns.MEASURES.keys() - {patterns.LENGTH}:
            assert patterns.measure(name, text) == len(patterns.MEASURES[name].marks.findall(f"\n{text}"))
