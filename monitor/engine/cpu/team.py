"""Run the shares of a compiled loop on torch's OpenMP team, which starts far sooner than a thread of Python's."""

import ctypes
from functools import cache
from typing import Any

import torch
from llvmlite import binding

from monitor.engine.cpu.machine_code import ENTRY, Compiled, Entry, kept_or_made, target_machine
from monitor.engine.cpu.workers import share_out

# OpenMP calls this on each thread. It takes shares until none is left, since a team may be smaller than was asked.
_TAKE_SHARES = f"""
%Job = type {{ i32 (i8*, i8*, i8*, i64, i64)*, i8*, i64, i64, i32 }}
define void @{ENTRY}(%Job* %job) {{
  %unread = alloca i8, i64 8, align 8
  %given = load %Job, %Job* %job
  %entry = extractvalue %Job %given, 0
  %arguments = extractvalue %Job %given, 1
  %shares = extractvalue %Job %given, 2
  %taken = getelementptr %Job, %Job* %job, i32 0, i32 3
  %failed = getelementptr %Job, %Job* %job, i32 0, i32 4
  br label %take
take:
  %share = atomicrmw add i64* %taken, i64 1 monotonic
  %is_left = icmp slt i64 %share, %shares
  br i1 %is_left, label %run, label %done
run:
  %status = call i32 %entry(i8* %unread, i8* %unread, i8* %arguments, i64 %share, i64 %shares)
  %earlier = atomicrmw or i32* %failed, i32 %status monotonic
  br label %take
done:
  ret void
}}"""
_VALUES_A_SHARE = 300_000  # for a loop that does little with each. Fewer would pay, but not while a core is busy.
_WORKERS_DELAY = 50  # about how many times longer our workers take to start, where there is no team
_UNREAD = ctypes.create_string_buffer(8)  # where Numba's functions put their result and their exception


class _Job(ctypes.Structure):
    _fields_ = (
        ("entry", Entry),
        ("arguments", ctypes.c_char_p),
        ("shares", ctypes.c_int64),
        ("taken", ctypes.c_int64),
        ("failed", ctypes.c_int32),
    )


def shares_for(work: int, least: int = _VALUES_A_SHARE) -> int:
    """One for each of torch's threads, as long as each gets enough work to be worth starting."""
    return min(torch.get_num_threads(), 1 + work // (least if _team_starter() else least * _WORKERS_DELAY))


def run_shares(entry: Any, arguments: bytes, shares: int) -> bool:
    """Whether all ended without an error."""
    if shares == 1:
        return not entry(_UNREAD, _UNREAD, arguments, 0, 1)
    if not (start_team := _team_starter()):
        failures: list[int] = []
        share_out([lambda share: failures.append(entry(_UNREAD, _UNREAD, arguments, share, shares))], range(shares))
        return not any(failures)
    job = _Job(entry, arguments, shares)
    start_team(_share_taker(), job, torch.get_num_threads(), 0)  # a smaller team would end the other threads
    return not job.failed


@cache
def _team_starter() -> Any:
    """None unless torch has brought GNU's OpenMP, or one that stands in for it."""
    kind = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.POINTER(_Job), ctypes.c_uint, ctypes.c_uint)
    try:
        return kind(("GOMP_parallel", ctypes.pythonapi))
    except AttributeError:
        return None


@cache
def _share_taker() -> int:
    def make() -> Compiled:
        return Compiled(target_machine().emit_object(binding.parse_assembly(_TAKE_SHARES)), stands_alone=True)

    return kept_or_made("team", make)
