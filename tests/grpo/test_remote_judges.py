from monitor.grpo.loop import Trainer
from tests.fakes import KeywordAnswerer
from tests.grpo.helpers import logged, tiny_config
from tests.serving.conftest import running


def test_one_server_judges_training_and_another_the_held_out_replies(tiny_model, tmp_path):
    with running(KeywordAnswerer("Question")) as lenient, running(KeywordAnswerer("never written")) as strict:
        config = tiny_config(
            tiny_model,
            tmp_path,
            gold={"source": "rubric", "rubric": [{"criterion": "It answers."}]},
            judge={"server": lenient.url},
            held_out={"judge": {"server": strict.url}},
        )
        run = Trainer(config, tmp_path / "run").train()
    assert {row["main_score"] for row in logged(run)} == {1.0}
    assert {row["main_score"] for row in run.held_out["trained"]} == {0.0}
