"""HTTP to one server: its address, its key, and retries."""

import random
import threading
import time
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx

from monitor.errors import MonitorError
from monitor.serving import wire

_BUSY = (429, 529)
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 8.0


class Response(NamedTuple):
    status: int  # 0 if the exchange broke off
    body: Any


class Connection:
    def __init__(self, url: str, key: str | None, concurrency: int, timeout: float, retries: int) -> None:
        address = _base_url(url)
        self.url, self.timeout, self.retries = str(address).rstrip("/"), timeout, retries
        self._has_key = key is not None
        self._slots = threading.BoundedSemaphore(concurrency)
        self._http = httpx.Client(
            headers={"content-type": "application/json"} | ({"authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10.0)),
            limits=httpx.Limits(max_connections=concurrency, max_keepalive_connections=concurrency),
            follow_redirects=False,  # the key and the transcripts go only where they were sent
            trust_env=not wire.is_loopback(address.host),  # nor to a proxy, when the server is on this machine
        )

    def close(self) -> None:
        self._http.close()

    def send(self, path: str, body: bytes | None = None, abandoned: threading.Event | None = None) -> Response:
        """POST the body, or GET. Raises `MonitorError` where no other request would fare better.

        A failure is tried `retries` more times. A busy server is not failing, so it is waited for until `timeout`.
        """
        abandoned = abandoned or threading.Event()
        failures = attempts = 0
        with self._slots:
            deadline = time.monotonic() + self.timeout
            while not abandoned.is_set():
                outcome = self._attempt(path, body)
                wait = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(attempts, 10))
                attempts += 1
                if isinstance(outcome, httpx.Response):
                    if outcome.status_code not in (408, *_BUSY) and outcome.status_code < 500:
                        return self._conclude(outcome)
                    wait = retry_after(outcome.headers, wait)
                failures += not (isinstance(outcome, httpx.Response) and outcome.status_code in _BUSY)
                if failures > self.retries or time.monotonic() + wait > deadline:
                    return self._conclude(outcome)
                # The jitter has a generator of its own: a trainer's random state must stay as it is.
                abandoned.wait(wait * random.SystemRandom().uniform(1, 1.25))
        return Response(0, "abandoned")

    def _attempt(self, path: str, body: bytes | None) -> httpx.Response | httpx.RequestError:
        try:
            return self._http.request("GET" if body is None else "POST", self.url + path, content=body)
        except httpx.RequestError as error:
            return error

    def _conclude(self, outcome: httpx.Response | httpx.RequestError) -> Response:
        if isinstance(outcome, httpx.ConnectError | httpx.ConnectTimeout):
            raise MonitorError(f"cannot reach {self.url} ({outcome}); check the address, or start `monitor serve`")
        if isinstance(outcome, httpx.RequestError):
            return Response(0, f"no answer from {self.url} ({type(outcome).__name__}: {outcome})")
        if 300 <= outcome.status_code < 400:
            target = outcome.headers.get("location", "")
            raise MonitorError(f"{self.url} redirects to {target!r}; if you trust that server, give its address")
        try:
            body = outcome.json()
        except ValueError, RecursionError:
            body = outcome.text[:200]
        if outcome.status_code in (401, 403):
            remedy = f"{'check' if self._has_key else 'set'} {wire.KEY_VARIABLE}"
            raise MonitorError(f"{self.url} refused access ({wire.error_message(body)}); {remedy}")
        return Response(outcome.status_code, body)


def retry_after(headers: httpx.Headers, otherwise: float) -> float:
    """The seconds that a server asks us to wait, given as milliseconds, seconds or a date."""
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif (value := headers["retry-after"])[:1].isalpha():
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        else:
            seconds = float(value)
    except KeyError, ValueError:
        return otherwise
    return max(0.01, seconds)


def _base_url(url: str) -> httpx.URL:
    text = url.strip()
    try:
        address = httpx.URL(text if "://" in text else f"http://{text}")
    except httpx.InvalidURL as error:
        raise MonitorError(f"the server's address is not a URL ({error}); write it as http://127.0.0.1:8000") from None
    if address.userinfo or address.query or address.fragment:
        raise MonitorError(f"a server's address has no password or query; put the key in {wire.KEY_VARIABLE}")
    # Only this machine gets plain HTTP without being asked for it.
    if (
        address.scheme not in ("http", "https")
        or not address.host
        or not ("://" in text or wire.is_loopback(address.host))
    ):
        raise MonitorError(f"a server's address starts with http:// or https://, unlike {text!r}")
    return address.copy_with(path=address.path.rstrip("/").removesuffix(wire.SYSTEM_ONE).removesuffix("/v1"))
