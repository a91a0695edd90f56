"""The `phonoscope` command, and the one place where a fault becomes a message."""

import io
import os
import sys

import typer

from phonoscope.errors import PhonoscopeError
from phonoscope.progress import printable

from .lazy import lazy_group

COMMANDS = ("detect", "listen", "serve", "align", "corpus", "train", "evaluate")
_TRAIN_EXTRA = {
    "dask",
    "distributed",
    "jinja2",
    "keras",
    "onnx",
    "optuna",
    "pandas",
    "panphon",
    "parselmouth",
}
_TRAIN_EXTRA |= {"huggingface_hub", "langcodes", "markupsafe", "safetensors"}
_TRAIN_EXTRA |= {"scipy", "skl2onnx", "sklearn", "tensorflow", "tf2onnx", "threadpoolctl"}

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
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would otherwise refuse IPA.
    try:
        app()
    except (PhonoscopeError, OSError) as error:
        sys.exit(f"phonoscope: {printable(str(error))}")
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in _TRAIN_EXTRA:
            raise
        sys.exit(
            "phonoscope: this command needs the `train` extra; in Phonoscope's folder, run "
            '`pip install ".[train]"` or `uv sync --extra train`'
        )
