"""Options that say which labelled rows are read, and what they are asked."""

from typing import Annotated

import typer

Benchmarks = Annotated[
    list[str] | None, typer.Option("--benchmark", metavar="NAME", help="Just this benchmark; repeatable.")
]
Parts = Annotated[
    list[str] | None,
    typer.Option("--part", metavar="canonical|variants|human", help="Which files of RLCDAlignBench; repeatable."),
]
Strategies = Annotated[
    list[str] | None,
    typer.Option("--strategies", metavar="generic|targeted|all", help="Also ask these, in the same pass."),
]
