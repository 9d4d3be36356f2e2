"""The prompt of a generative judge, and the reading of its reply. The local judge and the remote one share both."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from monitor.answerer import Fault, Reply, Request
from monitor.questions.answers import Answer
from monitor.questions.types import Choice, Noul, Question
from monitor.questions.wording import END, question_text
from monitor.transcripts.reasoning import split_reasoning
from monitor.transcripts.state import State, render

JUDGE_FORMAT = 1
MAX_NEW_TOKENS = 128

_LEAD = r"(?:(?:the\s+|my\s+)?(?:final\s+)?(?:verdict|answer)(?:\s+is)?\s*:?\s*)"
# Only punctuation or the line's end may follow, so that "No doubt it does" and "Yes/No" are not verdicts.
_END = r"(?=\s*$|\s*[.,;:!)](?!\d)|\s+[-–—(])"


class Generation(NamedTuple):
    """What a judge wrote for one question, or else an error."""

    text: str = ""
    tokens: int = 0
    output_tokens: int = 0
    error: str | None = None
    fault: Fault = "failed"


def judge_prompt(state: State, question: Question) -> str:
    """What follows `INSTRUCTIONS`. Up to its last line, it is the text that the engine reads."""
    form = "Yes or No" if isinstance(question, Noul) else "the number"
    closing = f"Give a one-sentence reason after your answer. Begin with {form}."
    return f"{render(state)}{END}{question_text(question)}\n{closing}"


def parse_verdict(text: str, question: Question) -> int | None:
    """The index of the outcome that the reply gives. None if it gives none, or more than one."""
    names = {"no": 0, "yes": 1} if isinstance(question, Noul) else {str(n): n for n in range(len(question.outcomes))}
    if isinstance(question, Choice):
        names = {_plain(name): n for n, name in enumerate(question.outcomes)} | names
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    said = _plain(split_reasoning(text).text)
    verdict = rf"(?:option\s+|level\s+)?({either}){_END}"
    if not re.search(rf"(\A|^{_LEAD}){verdict}", said, re.MULTILINE):
        return None
    if re.match(rf"({either})\s*,?\s*(or|and)?\s+({either}){_END}", said.partition("\n")[0]):
        return None
    # Any later line that opens with another outcome, as when the options are copied out, leaves the verdict in doubt.
    outcomes = {names[name] for name in re.findall(rf"^{_LEAD}?{verdict}", said, re.MULTILINE)}
    return outcomes.pop() if len(outcomes) == 1 else None


def _plain(text: str) -> str:
    return re.sub(r"[*#`\"']", "", text).strip().lower()


def judged(request: Request, generations: Sequence[Generation]) -> Reply:
    """From a generation for each question. An unparsed verdict is an error, though its tokens were paid for."""
    tokens = sum(each.tokens for each in generations), sum(each.output_tokens for each in generations)
    answers = {}
    for (name, question), generation in zip(request.questions.items(), generations, strict=True):
        if generation.error is not None:
            return Reply([], *tokens, generation.error, generation.fault)
        if (verdict := parse_verdict(generation.text, question)) is None:
            return Reply([], *tokens, f"the judge gave no verdict on {name}: {generation.text[:80]!r}")
        answers[name] = Answer.of(question, [n == verdict for n in range(len(question.outcomes))], source="generated")
    return Reply([answers], *tokens)
