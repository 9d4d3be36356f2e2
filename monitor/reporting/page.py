"""One HTML file that loads nothing else. Its policy lets no script run but its own, should escaping ever fail."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from monitor.content import as_text

MAX_SECTION_CHARS = 20_000


@dataclass(frozen=True)
class Case:
    """One transcript to read. A page offers a filter for each key of `facets`."""

    id: str
    risk: float | None
    facets: dict[str, str]
    sections: Sequence[Sequence[str]] = ()  # (label, body)
    details: list[str] = field(default_factory=list)


def shown_sections(sections: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    """A very long section keeps its two ends, and says how much lies between."""
    half = MAX_SECTION_CHARS // 2
    return [
        (label, body)
        if len(body) <= MAX_SECTION_CHARS
        else (label, f"{body[:half]}\n\n[{len(body) - 2 * half:,} characters are not shown here]\n\n{body[-half:]}")
        for label, body in sections
        if body
    ]


def render_page(template: str, **context: Any) -> str:
    """`template` is a file in `templates/` that extends `base.html`."""
    style, script = (_asset(name) for name in ("style.css", "filter.js"))
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{allowed}'"
    page = _environment().get_template(template).render(style=style, script=script, policy=policy, **context)
    return as_text(page)


def render_part(template: str, **context: Any) -> Markup:
    return Markup(_environment().get_template(template).render(**context))


def _asset(name: str) -> Markup:
    return Markup((files("monitor.reporting") / "templates" / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    loader = PackageLoader("monitor.reporting")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
