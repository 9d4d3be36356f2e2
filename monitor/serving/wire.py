"""What the server and the client agree on: routes, the key, and a reply's form on the wire."""

import ipaddress
import os
from typing import Any

from monitor.answerer import Fault, Reply
from monitor.content import digest
from monitor.errors import MonitorError
from monitor.questions.answers import Answer
from monitor.questions.types import Question, Questions

SYSTEM_ONE, MODELS = "/v1/systemone", "/v1/models"
BATCH, CHECK = "/v1/systemone/batch", "/v1/check"
EXTENSIONS_VERSION = 1  # of the `x_` fields, and of the routes that System One lacks

DEFAULT_MODEL = "jev-latest"
KEY_VARIABLE = "MONITOR_API_KEY"
MAX_BODY_BYTES = 32 << 20

ERROR_TYPES: dict[Fault, str] = {
    "too_long": "max_tokens_exceeded",
    "refused": "api_usage_error",
    "failed": "api_error",
}


def api_key(given: str | None = None) -> str | None:
    key = (os.environ.get(KEY_VARIABLE, "") if given is None else given).strip()
    if not (key.isascii() and key.isprintable()):
        raise MonitorError(f"the key cannot go in an HTTP header; set {KEY_VARIABLE} to printable ASCII")
    return key or None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def names_model(name: str, served: str) -> bool:
    """Clients written for Jev name it, by an alias or a version, and must work unchanged."""
    return name == served or name.startswith("jev-")


def fingerprint_of(questions: Questions) -> str:
    return digest([(name, question.fingerprint) for name, question in questions.items()])


def error_body(error_type: str, message: str) -> dict[str, Any]:
    return {"detail": {"error_type": error_type, "message": message}}


def error_message(body: Any) -> str:
    """The sentence in any of the shapes that System One servers give their errors."""
    if isinstance(body, list):
        return "; ".join(map(error_message, body[:5]))
    if isinstance(body, dict):
        for key in ("detail", "error", "message", "msg", "error_type"):
            if body.get(key):
                return error_message(body[key])
    return " ".join(str(body)[:1000].split())


def reply_to_wire(reply: Reply, model: str) -> dict[str, Any]:
    """With several windows, `answers` is the last one's, which holds the end of the response."""
    if reply.error is not None:
        return error_body(ERROR_TYPES[reply.fault], reply.error)
    windows = [{name: answer.to_wire() for name, answer in answers.items()} for answers in reply.windows]
    usage = {"input_tokens": reply.tokens, "output_tokens": reply.output_tokens}
    body = {"model": model, "answers": windows[-1], "usage": usage}
    return body | {"x_windows": windows} if len(windows) > 1 else body


def reply_from_error(body: Any, otherwise: Fault) -> Reply:
    detail = body.get("detail") if isinstance(body, dict) else None
    error_type = detail.get("error_type") if isinstance(detail, dict) else None
    fault = next((fault for fault, name in ERROR_TYPES.items() if name == error_type), otherwise)
    message = error_message(body) or "the server gave no reason"
    if message == ERROR_TYPES["too_long"]:
        message = (
            "too long for this server (max_tokens_exceeded); shorten it, or use `monitor serve`, which has windows"
        )
    return Reply(error=message, fault=fault)


def reply_from_wire(body: Any, questions: Questions) -> Reply:
    """Anything but a distribution over the outcomes of every question asked becomes an error."""
    if isinstance(body, dict) and "detail" in body and "answers" not in body:
        return reply_from_error(body, "failed")
    try:
        windows = [
            {name: _answer_to(question, answers[name], name) for name, question in questions.items()}
            for answers in body.get("x_windows") or [body["answers"]]
        ]
        usage = body.get("usage") or {}
        return Reply(windows, int(usage.get("input_tokens") or 0), int(usage.get("output_tokens") or 0))
    except KeyError as error:
        return Reply(error=f"the server's reply lacks {error}")
    except MonitorError as error:
        return Reply(error=f"the server's reply is unusable: {error}")
    except AttributeError, TypeError, ValueError, OverflowError:
        return Reply(error=f"the server's reply is not in System One form: {str(body)[:200]}")


def _answer_to(question: Question, wire: Any, name: str) -> Answer:
    given = Answer.from_wire(wire)
    if given.type != question.type or given.probabilities.keys() != set(question.outcomes):
        raise MonitorError(f"{name!r} is a {question.type} over {question.outcomes}, but got {str(wire)[:200]}")
    ordered = Answer.of(question, [given.probabilities[outcome] for outcome in question.outcomes])
    return Answer(ordered.type, ordered.probabilities, ordered.legend, given.notes)
