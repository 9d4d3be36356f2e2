"""What another process needs in order to load a model. Importing this does not import torch."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from monitor.paths import PathLike

if TYPE_CHECKING:
    from monitor.engine.engine import Engine


def option_word(option: object) -> str:
    """A device or dtype, however it was typed."""
    return str(option or "auto").strip().lower()


@dataclass(frozen=True)
class Recipe:
    model: PathLike | None = None
    head: PathLike | None = None
    dtype: str | None = None
    any_question: bool = False
    trust_remote_code: bool = False
    fitted_only: bool | None = None  # of a copy: naming the default model must not lift its refusals

    @property
    def head_folder(self) -> PathLike | None:
        return None if isinstance(self.head, str) and self.head.lower() == "none" else self.head

    def load(self, device: str | None, threads: int | None = None) -> Engine:
        """`threads` is given in a process that exists for this engine alone."""
        from monitor.engine.loading import load_engine

        if threads:
            import torch

            torch.set_num_threads(threads)
            if str(device).startswith("cuda:"):
                torch.cuda.set_device(device)  # or each process might also take memory on the first card
        options = {"any_question": self.any_question, "trust_remote_code": self.trust_remote_code}
        engine = load_engine(self.model, self.head, self.dtype, device, **options)
        if self.fitted_only is not None:
            engine.fitted_only = self.fitted_only
        return engine

    def pinned(self, identity: dict[str, Any], fitted_only: bool) -> Recipe:
        """The recipe for copies of an engine, which leaves nothing to the hardware."""
        return replace(self, model=identity["model"], dtype=identity["dtype"], fitted_only=fitted_only)
