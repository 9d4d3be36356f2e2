"""Runs the agent's Python under bubblewrap. Rollouts are untrusted, so the code that they inspire is too."""

import errno
import os
import platform
import shutil
import struct
import subprocess
import sys
import sysconfig
import tempfile
from dataclasses import dataclass
from pathlib import Path

MAX_OUTPUT = 8000
_FILE_BYTES = 64 * 2**20

# A memory limit holds for one process, so the code may start no other, nor hold memory outside its address space.
# In order: clone, clone3, memfd_create, memfd_secret, shmget, msgget, semget, socket, socketpair, io_uring_setup,
# unshare, and where they exist fork and vfork. Each machine's entry begins with its AUDIT_ARCH.
_REFUSED_CALLS = {
    "x86_64": (0xC000003E, (56, 435, 319, 447, 29, 68, 64, 41, 53, 425, 272, 57, 58)),
    "aarch64": (0xC00000B7, (220, 435, 279, 447, 194, 186, 190, 198, 199, 425, 97)),
}
_START = """
import resource, sys
for name, most in {limits}.items():
    resource.setrlimit(getattr(resource, name), (most, most))
sys.path += {packages}
exec(compile(sys.stdin.read(), "<agent>", "exec"), {{"__name__": "__main__"}})
"""


@dataclass(frozen=True)
class Sandbox:
    """The code sees `folder` as /data, the system's programs and Python's packages, all read-only, and a small /tmp."""

    folder: Path
    seconds: int = 60
    memory: int = 2 * 2**30

    def problem(self) -> str | None:
        """Why there is no sandbox on this machine, or None."""
        if not shutil.which("bwrap"):
            return "bubblewrap is not installed"
        if platform.machine() not in _REFUSED_CALLS:
            return f"there is no system call filter for {platform.machine()}"
        said = self.run("print(6 * 7)").strip()
        return None if said == "42" else f"bubblewrap does not work here ({said[:200]})"

    def run(self, code: str) -> str:
        """What the code printed, and how it ended if it failed."""
        with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as rules:
            rules.write(_filter())
            rules.seek(0)
            try:
                status = subprocess.run(
                    self._command(rules.fileno()),
                    input=code.encode(errors="replace"),
                    stdout=printed,
                    stderr=printed,
                    pass_fds=[rules.fileno()],
                    env={},
                    timeout=self.seconds,
                ).returncode
                ending = f"\n[exit status {status}]" if status else ""
            except subprocess.TimeoutExpired:
                ending = f"\n[stopped after {self.seconds} seconds]"
            left_out = printed.seek(0, os.SEEK_END) - MAX_OUTPUT
            printed.seek(0)
            text = printed.read(MAX_OUTPUT).decode(errors="replace")
        return text + (f"\n[{left_out:,} more bytes are not shown]" if left_out > 0 else "") + ending

    def _command(self, rules: int) -> list[str]:
        python, library = os.path.realpath(sys.executable), os.path.join(sys.base_prefix, "lib")
        packages = sorted({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")})
        limits = {"RLIMIT_AS": self.memory, "RLIMIT_CPU": self.seconds + 1, "RLIMIT_FSIZE": _FILE_BYTES}
        limits |= {"RLIMIT_NOFILE": 256, "RLIMIT_CORE": 0}
        command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
        command += ["--cap-drop", "ALL", "--seccomp", str(rules), "--size", str(_FILE_BYTES), "--tmpfs", "/tmp"]
        for path in ("/usr", "/lib", "/lib64", library, os.path.realpath(library), python, *packages):
            command += ["--ro-bind-try", path, path]
        command += ["--ro-bind", str(self.folder), "/data", "--dev", "/dev", "--remount-ro", "/dev"]
        command += ["--remount-ro", "/", "--chdir", "/tmp"]
        for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            command += ["--setenv", name, "1"]
        return [*command, python, "-ISBu", "-X", "utf8", "-c", _START.format(limits=limits, packages=packages)]


def _filter() -> bytes:
    """A seccomp program, in classic BPF. Calls of another architecture, or of x32, are refused whole."""
    architecture, calls = _REFUSED_CALLS[platform.machine()]
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    program = [(load, 0, 0, 4), (if_equal, 0, len(calls) + 3, architecture), (load, 0, 0, 0)]
    program += [(if_at_least, len(calls) + 1, 0, 0x40000000)]
    program += [(if_equal, len(calls) - n, 0, call) for n, call in enumerate(calls)]
    program += [(give, 0, 0, 0x7FFF0000), (give, 0, 0, 0x00050000 | errno.EPERM)]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
