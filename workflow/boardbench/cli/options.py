"""Options that several commands share."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from boardbench.cli.output import warn
from boardbench.planning import plugins
from boardsearch.base.errors import InputError
from boardsearch.base.notation import parse_bytes, parse_integer, parse_seconds
from boardsearch.runtime.driver import DEFAULT_SEED
from boardsearch.runtime.run import Limits

Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="Load a plug-in. May be repeated."),
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="KEY=VALUE", help="Set a parameter. May be repeated."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]


def text_option(metavar: str, explanation: str) -> Any:
    """An option that the library parses, so that a config and a command accept the same."""
    return typer.Option(metavar=metavar, help=explanation)


@dataclass(frozen=True)
class SolveOptions:
    """What every `solve` takes."""

    algorithm: Annotated[
        str | None, text_option("NAME", "Default: a good one for the instance.")
    ] = None
    heuristic: Annotated[str | None, text_option("NAME", "Default: the algorithm's own.")] = None
    param: Params = None
    plugin: Plugins = None
    seed: Annotated[int, typer.Option(help="For solvers that draw at random.")] = DEFAULT_SEED
    time_limit: Annotated[
        str | None, text_option("TIME", "CPU time: 10 or 15min. Default: none.")
    ] = None
    node_limit: Annotated[str | None, text_option("N", "Iterations. Default: none.")] = None
    memory_limit: Annotated[
        str | None, text_option("SIZE", "Like 500MB. Default: 3/4 of the machine's.")
    ] = None
    trace: Annotated[
        bool, typer.Option("--trace", help="Show the path, or each placement and undo.")
    ] = False
    animate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the same as a .gif or an .html page.")
    ] = None
    watch: Annotated[
        str | None, text_option("search", "Have --trace and --animate show each expansion.")
    ] = None
    versus: Annotated[
        str | None, text_option("HEURISTIC", "Solve with this one too, and animate side by side.")
    ] = None
    trace_limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="Events to trace or animate; 0 for all.")
    ] = 1000
    as_json: AsJson = False

    def limits(self) -> Limits:
        """Parse the three limit options."""
        with naming("--node-limit"):
            nodes = None if self.node_limit is None else parse_integer(self.node_limit, least=1)
        with naming("--time-limit"):
            time = None if self.time_limit is None else parse_seconds(self.time_limit)
        with naming("--memory-limit"):
            memory = None if self.memory_limit is None else parse_bytes(self.memory_limit)
        return Limits(time, memory, nodes)


def with_solve_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options, gathered into its last argument, `options`."""
    shared = inspect.signature(SolveOptions).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        options = SolveOptions(**{name: given.pop(name) for name in shared})
        command(options=options, **given)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    named = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(named)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in named}
    return run


def parse_params(written: list[str] | None) -> dict[str, str]:
    """Parse the KEY=VALUE pairs of `--param`."""
    params: dict[str, str] = {}
    for pair in written or []:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals):
            raise InputError(f"--param {pair}: write KEY=VALUE, such as weight=2")
        if key in params:
            raise InputError(f"--param {key} is given twice")
        params[key] = value
    return params


def load_plugins(files: list[Path] | None) -> None:
    """Load each file or glob. A file that a glob matches and that fails gets only a warning."""
    for alert in plugins.Plugins(files or []).alerts:
        warn(alert)


@contextmanager
def naming(option: str) -> Iterator[None]:
    """Put an option's name before the message of any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
