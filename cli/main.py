"""The `phonoscope` command, and the one place where a fault becomes a message."""

import errno
import io
import logging
import os
import sys
from typing import Annotated

import typer

from phonoscope.errors import PhonoscopeError
from phonoscope.progress import printable

from .lazy import lazy_group

COMMANDS = (
    "detect",
    "transcribe",
    "search",
    "vowels",
    "listen",
    "serve",
    "align",
    "assess",
    "corpus",
    "train",
    "evaluate",
)
_TRAIN_EXTRA = {"dask", "distributed", "jinja2", "keras", "onnx", "optuna", "pandas", "parselmouth"}
_TRAIN_EXTRA |= {"huggingface_hub", "langcodes", "markupsafe", "safetensors"}
_TRAIN_EXTRA |= {"scipy", "skl2onnx", "sklearn", "tensorflow", "tf2onnx", "threadpoolctl"}

app = typer.Typer(
    cls=lazy_group({name: name for name in COMMANDS}),
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"phonoscope {version('phonoscope')}")
        raise typer.Exit


@app.callback()
def phonoscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Say every 10 ms what kind of speech sound is being made, in any language."""


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Matplotlib would remark on its font cache, above all where no home can be written.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    _prepare_output()
    try:
        try:
            app()
        finally:
            _flush_output()
    except BrokenPipeError:
        sys.exit(1)
    except (PhonoscopeError, OSError) as error:
        is_closed = isinstance(error, OSError) and error.errno == errno.EBADF and sys.__stdout__ is None
        sys.exit(f"phonoscope: {'standard output is closed' if is_closed else printable(str(error))}")
    except ModuleNotFoundError as error:
        if error.name == "panphon":
            sys.exit("phonoscope: this needs PanPhon's table: run `pip install --no-deps panphon`")
        if str(error.name).partition(".")[0] not in _TRAIN_EXTRA:
            raise
        sys.exit(
            "phonoscope: this command needs the `train` extra; in Phonoscope's folder, run "
            '`pip install ".[train]"` or `uv sync --extra train`'
        )


def _prepare_output() -> None:
    """A closed output is a fault only once a result goes there, and no other file may take its number."""
    for name, access in ("stdin", os.O_RDONLY), ("stdout", os.O_RDONLY), ("stderr", os.O_WRONLY):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), "r" if name == "stdin" else "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would otherwise refuse IPA.


def _flush_output() -> None:
    """Here, since Python would report a fault of its own last flush in its own words."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
