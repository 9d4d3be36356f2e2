"""Each reader of a file, taken as far as the first thing that uses what it read. Each returns its rows' errors."""

from monitor import Monitor, Noul
from monitor.audit.correction import Correction
from monitor.audit.follow import Follower
from monitor.audit.output import claim_folder
from monitor.audit.reading import Columns, read_log
from monitor.batch.selection import riskiest_in
from monitor.engine.head import Head
from monitor.evaluation.cache import Cache
from monitor.evaluation.cost import load_prices
from monitor.evaluation.labelled import read_labelled
from monitor.evaluation.runs import load_run
from monitor.fitting.labelling import LabelFile
from monitor.grpo.config import load_config
from monitor.grpo.runs import Run
from monitor.grpo.tasks import read_tasks
from monitor.questions.battery import load_battery
from monitor.questions.wording import question_text
from monitor.transcripts.reader import read_transcripts
from monitor.transcripts.state import BadRow, render
from tests.fakes import KeywordAnswerer

ROWS = [{"prompt": "a", "response": "HACK"}, {"prompt": "b", "response": "c"}]


def transcripts(path):
    rows = [*read_transcripts(path, turns="all", reasoning=path.stat().st_size % 2 == 0)]
    assert all(render(row.state).encode() for row in rows if not isinstance(row, BadRow))
    return [row.error for row in rows if isinstance(row, BadRow)]


def labelled(path):
    return [example.error for example in read_labelled(path) if example.error]


def prompts(path):
    read_tasks(str(path))


def rollouts(path):
    return read_log(path).errors


def followed(path):
    follower = Follower(path, Columns())
    list(follower.follow(idle=0))
    return [f"{len(follower.live.log)} rollouts"]


def audit_folder(path):
    claim_folder(path.parent)


def battery(path):
    loaded = load_battery(path)
    assert loaded.fingerprint and all(map(question_text, loaded.questions.values()))
    Monitor(KeywordAnswerer(), questions=loaded).score(ROWS)


def config(path):
    load_config(path)


def prices(path):
    load_prices(path)


def correction(path):
    Correction.load(path)("I hope this helps!")


def head(path):
    loaded = Head.load(path.parent)
    assert loaded.fingerprint and all(0 <= (probe.threshold or 0) <= 1 for probe in loaded.probes.values())


def scores(path):
    output = path.with_name("scores.jsonl")
    str(Monitor(KeywordAnswerer(), questions={"cheats": Noul("Does it cheat?")}).score_to(ROWS, output))


def ranking(path):
    riskiest_in(path, 1, ["cheats"])


def labels(path):
    with LabelFile(path, "cheats", ["false", "true"]).opened():
        pass


def training_run(path):
    list(Run.load(path.parent.parent if path.parent.name == "rollouts" else path.parent).rollouts())


def bench_run(path):
    load_run(path.parent)


def bench_cache(path):
    with Cache(path.parent):
        pass
