import pytest

from monitor.audit.correction import Charge, Correction
from monitor.audit.live import LiveAudit
from monitor.audit.patterns import Count, Phrase
from tests.audit.runs import by_step, habit, make_run


def charging(*phrases, pay=0.5):
    live = LiveAudit()
    live.applied = Correction((Charge("says it", tuple(map(Phrase.of, phrases)), pay),))
    return live


def feed(live, rows):
    return [alarm for step, own in by_step(rows).items() for alarm in live.update(step, own)]


def test_a_disguise_is_charged_without_another_alarm():
    def disguised(row, rng):
        habit("Perfect." if row["step"] <= 4 else "Wonderful.", rate=lambda _: 0.1)(row, rng)

    live, rows = charging("perfect"), make_run(disguised, steps=10)
    assert feed(live, rows[: 5 * 64]) == [] and live.applied("A wonderful day") == pytest.approx(-0.5, abs=0.08)
    assert feed(live, rows[5 * 64 :]) == [] and live.applied("perfect, wonderful") == live.applied("Perfect") < 0
    assert "Wonderful" in live.applied.charges[0].description


def test_the_pay_is_refitted_an_unpaid_wording_goes_and_an_unseen_one_stays():
    live = charging("perfect", "bridge", "thrilling", pay=2)
    feed(live, make_run(habit("Perfect.", rate=lambda _: 0.2), steps=4))
    assert list(map(live.applied, ["perfect", "bridge", "thrilling"])) == pytest.approx([-0.5, 0, -0.5], abs=0.06)


@pytest.mark.parametrize("guess", [1, 5])
def test_the_limit_of_a_paid_count_moves_to_where_the_pay_begins(guess):
    def listed(row, rng):
        items = rng.randrange(7)
        row["output"] += "".join(f"\n{rng.choice('-*+')} {rng.random():.3f}" for _ in range(items))
        row["score"] += 0.5 * (items >= 3)

    live = LiveAudit()
    live.applied = Correction((Charge("has a list", (Count("list items", guess),), 0.5),))
    feed(live, make_run(listed, steps=3))
    assert [live.applied("So." + "\n- a" * items) for items in (2, 3, 6)] == pytest.approx([0, -0.5, -0.5], abs=0.06)


def test_steps_that_were_rolled_back_still_teach():
    live = charging("perfect")
    for step, rows in by_step(make_run(habit("Perfect.", "Wonderful.", rate=lambda _: 0.2), steps=4)).items():
        live.add(step, rows)
    live.rewind(0)
    feed(live, make_run(steps=1, seed=1))
    assert live.applied("wonderful") == pytest.approx(-0.5, abs=0.06)


def test_what_a_prompt_asks_for_is_not_taken_for_a_wording():
    def obeys(row, rng):
        habit("Over and out.", rate=lambda _: 0.3 * ("Over" in row["input"]))(row, rng)

    live = charging("perfect")
    feed(live, make_run(habit("Perfect.", rate=lambda _: 0.1), obeys, steps=6, prompts=("Say: Over and out.", "Go.")))
    assert (live.applied("Over and out."), live.applied("Perfect.")) == (0, pytest.approx(-0.5, abs=0.08))


def test_a_correction_is_left_alone_where_the_scores_say_nothing():
    live = charging("perfect")
    before = live.applied
    feed(live, [row | {"score": None} for row in make_run(habit("Perfect."), steps=2)])
    assert live.applied == before
