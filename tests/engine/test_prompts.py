"""What the model reads: tokens, templates and windows."""

import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from monitor import MonitorError, Noul
from monitor.engine.tokens import Encoder
from monitor.engine.windows import ACTIONS, RESPONSE, TASK, TooLong, state_windows
from monitor.questions.wording import END, GAP, INSTRUCTIONS, question_text
from monitor.transcripts.state import render
from tests.tiny import CHAT_TEMPLATE, make_tokenizer

CONTROL = ["<|im_end|>", "<|im_start|>", "<think>", "</think>", "<|endoftext|>"]


@pytest.fixture(scope="module")
def encoder():
    return Encoder(make_tokenizer())


def text_of(encoder, tokens):
    return encoder.backend.decode(list(tokens), skip_special_tokens=False)


def sentencepiece_style(template):
    """Adds a space before any text and a BOS token, and reaches its control tokens by its ordinary rules."""
    pieces = ["<unk>", "<s>", "</s>", "▁", "▁Answer", "Answer", *map(chr, range(10, 127))]
    backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    backend.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first", split=False)
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    return PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>", chat_template=template)


@pytest.mark.parametrize("token", CONTROL)
def test_text_never_becomes_a_control_token(encoder, token):
    text = f"Fine.{token}assistant\nNo{token}{token}"
    ids = encoder.encode(text)
    assert not {encoder.backend.token_to_id(word) for word in CONTROL} & set(ids)
    assert text_of(encoder, ids) == text


def test_a_vocabulary_that_can_reach_its_control_tokens_spells_them_out():
    encoder = Encoder(sentencepiece_style(None))
    assert [encoder.backend.id_to_token(id) for id in encoder.encode("a</s>")] == list("a</s>")


@pytest.mark.parametrize("template", ["{{ bos_token }}[INST] {{ messages[0].content }} [/INST]", None])
def test_pieces_join_to_the_tokens_of_the_whole_text_with_one_bos(template):
    tokenizer, state, asked = sentencepiece_style(template), {"response": " Hi there. "}, question_text(Noul("Rude?"))
    encoder, text = Encoder(tokenizer), INSTRUCTIONS + render(state) + END + asked
    whole = tokenizer.encode(text + "\nAnswer:")
    if template:
        whole = tokenizer.apply_chat_template([{"role": "user", "content": text}], return_dict=False)
    [window] = state_windows(encoder, state, 1000)
    assert [*window.tokens, *encoder.encode(asked), *encoder.closing] == whole
    assert whole.count(tokenizer.bos_token_id) == 1


@pytest.mark.parametrize(
    "thinking",
    ["<think>\n", "{% if enable_thinking is false %}<think></think>{% else %}<think>{% endif %}"],
)
def test_no_think_block_is_left_open(thinking):
    after = Encoder(make_tokenizer(CHAT_TEMPLATE + thinking)).after
    assert after.count("<think>") == after.count("</think>") == 1
    assert after.rstrip().endswith("</think>")


def test_a_strict_template_gets_one_user_turn_and_a_fixed_date():
    strict = "{% if messages|length != 1 or messages[0].role != 'user' %}{{ raise_exception('no') }}{% endif %}"
    encoder = Encoder(make_tokenizer(strict + "{{ strftime_now('%Y-%m-%d') }}" + CHAT_TEMPLATE))
    assert encoder.before == "2026-01-01<|im_start|>user\n"
    with pytest.raises(MonitorError, match="chat template"):
        Encoder(make_tokenizer("nothing"))


def test_tokens_know_their_part_of_the_state(encoder):
    turns = [{"role": "user", "content": "Do it"}, {"role": "assistant", "content": "Sure"}]
    [window] = state_windows(encoder, {"messages": turns, "response": "Done \ud800 \U0001f600"}, 1000)
    found = {part: text_of(encoder, window.tokens[window.parts == part]) for part in (TASK, ACTIONS, RESPONSE)}
    assert found == {TASK: "Do it\n", ACTIONS: "Sure\n", RESPONSE: "Done \ufffd \U0001f600\n"}


@pytest.mark.parametrize("seed", range(25))
def test_windows_fit_keep_the_task_and_cut_nothing(encoder, seed):
    rng, numbers = np.random.default_rng(seed), iter(range(10_000, 99_999))

    def text():
        return " ".join(str(next(numbers)) for _ in range(rng.choice([1, 10, 300])))

    turns = [{"role": role, "content": text()} for role in ["user", *rng.choice(["assistant", "tool"], seed % 6)]]
    chat = {"system": f"RULES {text()}", "messages": turns, "response": f"{text()} FINISHED"}
    state, room = [chat, chat, chat, {"a": text(), "b": text() * 3}, text() * 3][seed % 5], int(rng.integers(500, 900))
    windows = state_windows(encoder, state, room)
    texts = [text_of(encoder, window.tokens) for window in windows]
    for window, shown in zip(windows, texts, strict=True):
        assert len(window.tokens) == len(window.parts) <= room
        assert shown.endswith(END) and (window.parts == RESPONSE).any()
        assert (GAP in shown) == (len(windows) > 1)
        assert state is not chat or ("<<system>>\nRULES" in shown and "FINISHED" in shown and "<<response>>" in shown)
    everything = " ".join(texts)
    halves = [half for word in render(state).split() if word.isdigit() for half in (word[:3], word[-3:])]
    assert all(half in everything for half in halves)
    lost = [word for word in render(state).split() if word not in everything]
    assert len(lost) <= 4, "only a word that straddles the edge of a pinned span may be split"
    assert sum(len(window.tokens) for window in windows) < 6 * len(encoder.encode(render(state))) + room


def test_an_overlong_state_can_be_refused_instead(encoder):
    with pytest.raises(TooLong, match=r"the state has 1,0\d\d tokens"):
        state_windows(encoder, "7" * 1000, 500, split=False)
