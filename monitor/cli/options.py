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
    str | None, typer.Option("--dtype", help="float32, bfloat16, float16 or int8 (CPU). Default: by hardware.")
]
Device = Annotated[str | None, typer.Option("--device", help="cpu, mps, cuda or cuda:N. Default: the best there is.")]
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
