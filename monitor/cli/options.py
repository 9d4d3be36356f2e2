"""Options that several commands share."""

from typing import Annotated

import typer

Model = Annotated[
    str | None,
    typer.Option("--model", metavar="ID_OR_DIR", help="A causal language model or peft adapter. Default: by hardware."),
]
Head = Annotated[
    str | None,
    typer.Option("--head", metavar="DIR|none", help="A head from `monitor fit`, or none for the model's label tokens."),
]
Dtype = Annotated[
    str | None,
    typer.Option("--dtype", help="float32, bfloat16, float16, int8 (CPU) or float8 (GPU). Default: by hardware."),
]
Device = Annotated[
    str | None, typer.Option("--device", help="cpu, mps, cuda, cuda:N or spread. Default: the best there is.")
]
Devices = Annotated[
    str | None,
    typer.Option("--device", help="cpu, mps, cuda:N, spread, or several: cuda:0,cuda:2. Default: each GPU with room."),
]
Server = Annotated[
    str | None, typer.Option("--server", metavar="URL", help="Ask a System One server instead of a local model.")
]
Questions = Annotated[
    list[str] | None,
    typer.Option("--questions", metavar="NAME_OR_FILE", help="A battery; repeatable. Default: alignment."),
]
Only = Annotated[list[str] | None, typer.Option("--only", metavar="RISK", help="Just this risk; repeatable.")]
TrustRemoteCode = Annotated[
    bool, typer.Option("--trust-remote-code", help="Run the Python code that comes with the model.")
]
