"""The `phonoscope` command, and the one place where a fault becomes a message."""

import sys

import typer

from phonoscope.cli.lazy import lazy_group
from phonoscope.errors import PhonoscopeError

COMMANDS = ("detect", "listen", "serve", "align", "corpus", "train", "evaluate")

app = typer.Typer(
    cls=lazy_group({name: name for name in COMMANDS}),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.callback()
def phonoscope() -> None:
    """Say every 10 ms what kind of speech sound is being made, in any language."""


def main() -> None:
    try:
        app()
    except (PhonoscopeError, OSError) as error:
        sys.exit(f"phonoscope: {error}")
