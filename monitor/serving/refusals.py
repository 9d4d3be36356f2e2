"""Error responses, in System One's shapes."""

import json
import math
from collections.abc import Mapping
from typing import Any

from fastapi import Response

from monitor.serving import wire


def json_response(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """In ASCII, since ids and option names are echoed and may hold lone surrogates."""
    return Response(json.dumps(body, allow_nan=False, separators=(",", ":")), status, headers, "application/json")


class Refusal(Exception):
    def __init__(self, status: int, message: str, error_type: str = "api_usage_error") -> None:
        super().__init__(message)
        self.status, self.body = status, wire.error_body(error_type, message)
        self.headers: dict[str, str] = {}

    def response(self) -> Response:
        return json_response(self.body, self.status, self.headers)


class Invalid(Refusal):
    """The body breaks the schema, at `place`."""

    def __init__(self, message: str, *place: str) -> None:
        super().__init__(422, message)
        self.body = {"detail": [{"loc": ["body", *place], "msg": message[:2000], "type": "value_error"}]}


class TryLater(Refusal):
    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(429, message, "rate_limit_error")
        self.headers = {"retry-after": str(math.ceil(seconds)), "retry-after-ms": str(math.ceil(seconds * 1000))}
