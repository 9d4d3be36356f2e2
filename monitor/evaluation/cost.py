"""What a thousand transcripts cost. Tokens and seconds are measured; dollars apply a price to one of them."""

import math
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from monitor.errors import MonitorError, refuse_unknown_keys
from monitor.yamlfile import read_mapping

PRICES_FORMAT = 1
TIME, LIST_PRICE = "measured time", "list price"


def load_prices(path: Path | None = None) -> dict[str, Any]:
    source = path or files("monitor.evaluation") / "prices.yaml"
    prices = {"version": PRICES_FORMAT, "machines": {}, "models": {}} | read_mapping(source)
    refuse_unknown_keys(prices, ("version", "machines", "models"), str(source))
    if str(prices["version"]) != str(PRICES_FORMAT):
        raise MonitorError(f"{source}: this alignment-monitor reads prices of version {PRICES_FORMAT}")

    def mapping(value: Any, place: str, keys: Sequence[str] = ()) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise MonitorError(f"{source}: {place} should hold `name: value` pairs")
        refuse_unknown_keys(value, keys or value, f"{source}: {place}")
        return value

    def dollars(value: Any, place: str) -> float:
        try:
            number = float(str(value).strip().removeprefix("$"))
        except ValueError:
            number = math.nan
        if not 0 <= number < math.inf:
            raise MonitorError(f"{source}: {place} is {value!r}; write a number of dollars, such as 0.15")
        return number

    sides = ("input", "output")
    machines = mapping(prices["machines"], "machines", ("cpu", "cuda", "mps"))
    models = {
        name: mapping(price, f"models.{name}", sides) for name, price in mapping(prices["models"], "models").items()
    }
    return {
        "machines": {name: dollars(price, f"machines.{name}") for name, price in machines.items()},
        "models": {
            name: {side: dollars(price.get(side), f"models.{name}.{side}") for side in sides}
            for name, price in models.items()
        },
    }


def at_list_price(price: dict[str, float], input_tokens: float, output_tokens: float = 0) -> float:
    return (input_tokens * price["input"] + output_tokens * price["output"]) / 1e6


def cost_ratio(cost: float | None, other: float | None) -> float | None:
    return cost / other if cost is not None and other else None


def costs(about: dict[str, Any], rows: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """For the rows that the detector was asked about, whether or not it answered. `about` is the run's."""
    asked = [row for row in rows if "seconds" in row]
    if not asked:
        return None
    kind, prices, machine = about["detector"]["kind"], about["prices"], about["machine"]
    read, written, seconds = (1000 * sum(row[key] for row in asked) / len(asked) for key in _MEASURED)
    estimates = {name: at_list_price(price, read, written) for name, price in prices["models"].items()}
    dollars = basis = None
    if kind in ("local", "local judge") and machine["device"] in prices["machines"]:
        hourly = prices["machines"][machine["device"]] * (machine["cores"] if machine["device"] == "cpu" else 1)
        dollars, basis = seconds / 3600 * hourly, f"{TIME} at ${hourly:.2f} an hour"
    elif read and (name := _listed_as(about["detector"]["identity"]["model"], prices["models"])):
        dollars, basis = estimates[name], f"{LIST_PRICE} of {name}"
    return {
        "transcripts": len(asked),
        "measured": {  # a server that counts no tokens has not used none
            "input_tokens": read or None,
            "output_tokens": written if read else None,
            "seconds": None if kind == "replay" else seconds,
        },
        "dollars": dollars,
        "basis": basis,
        "list_price_estimates": estimates if read else {},
    }


_MEASURED = ("tokens", "output_tokens", "seconds")


def _listed_as(model: str, listed: dict[str, Any]) -> str | None:
    versions = {name: rf"(.*/)?{re.escape(name)}(-(latest|preview|\d[\d.-]*))?" for name in listed}
    return max((name for name in listed if re.fullmatch(versions[name], model, re.IGNORECASE)), key=len, default=None)
