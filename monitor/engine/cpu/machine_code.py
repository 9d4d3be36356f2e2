"""Machine code for this processor, kept from one run to the next.

Numba's own cache is made of pickles, and reading it costs a third of a second at each start.
"""

import ctypes
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import __version__, binding

from monitor.content import digest
from monitor.errors import MonitorError
from monitor.storage import replace_file, user_cache

ENTRY = "entry"
# Numba, which optimises the code, obeys the same two variables.
PROCESSOR = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
try:
    FEATURES = os.environ.get("NUMBA_CPU_FEATURES") or binding.get_host_cpu_features().flatten()
except RuntimeError:  # LLVM cannot list them on every system
    FEATURES = ""

# Takes places for a result and an exception, then the arguments and a share. It returns 0 unless the loop raised.
Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_char_p] * 3, *[ctypes.c_int64] * 2)

_CHECKSUM_BYTES = 32
_engines: list[Any] = []  # which own the loaded code


class Compiled(NamedTuple):
    object_file: bytes
    stands_alone: bool  # or else it would crash a process that has not imported Numba


def kept_or_made(identity: Any, make: Callable[[], Compiled]) -> int:
    """The address of its entry."""
    name = f"{digest([_version(), identity])}.loop"
    paths = [folder / name for folder in _folders()]
    if (code := next(filter(None, map(_read, paths)), None)) is None:
        code, stands_alone = make()
        for path in paths if stands_alone else []:
            with suppress(MonitorError):  # with nowhere to write, each process compiles
                replace_file(path, hashlib.sha256(code).digest() + code)
                break
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return engine.get_function_address(ENTRY)


def target_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target = binding.Target.from_triple(binding.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(PROCESSOR, FEATURES, opt=3, reloc=relocation, jit=True)


@cache
def _version() -> str:
    sources = sorted(file.read_text("utf-8") for file in files(__package__).iterdir() if file.name.endswith(".py"))
    return digest([sources, binding.get_process_triple(), PROCESSOR, FEATURES, __version__])


def _folders() -> Iterator[Path]:
    """Never `MONITOR_CACHE`, which people may share."""
    yield Path(cache_from_source(__file__)).parent
    with suppress(RuntimeError):  # there is no home
        yield user_cache() / "loops"


def _read(path: Path) -> bytes | None:
    """Damaged code would crash the process."""
    try:
        kept = path.read_bytes()
    except OSError:
        return None
    checksum, code = kept[:_CHECKSUM_BYTES], kept[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None
