"""`phonoscope train`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False)


@app.command()
def train(
    corpus: Annotated[Path, typer.Argument(help="A folder of recordings with TextGrids beside them.")],
    out: Annotated[Path, typer.Option(help="The bundle's folder.")],
    config: Annotated[Path | None, typer.Option(help="Settings in YAML.")] = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Adapt this bundle: `live`, or a folder.")
    ] = None,
    noise: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of recorded noises to mix in.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(help="A folder that keeps the teacher's encodings for later runs.")
    ] = None,
) -> None:
    """Train a model bundle. After an interruption, the same command continues."""
    from phonoscope.bundle import load_bundle
    from phonoscope.formats.audio import find_audio
    from phonoscope.training.bundle.config import load_config
    from phonoscope.training.corpora.corpus import read_corpus

    bundle = None if base is None else load_bundle(base)
    settings, recordings = load_config(config, bundle), read_corpus(corpus)

    from phonoscope.training.bundle.train import (
        train_bundle,  # TensorFlow is slow to load, so mistakes show first.
    )

    # A model card is passed on, so it names no folder above the user's own.
    words = [Path(word).name if Path(word).is_absolute() else word for word in sys.argv[1:]]
    command = " ".join(shlex.join(["phonoscope", *words]).splitlines())
    train_bundle(
        recordings,
        out,
        settings,
        noises=find_audio(noise) if noise else (),
        base=bundle,
        cache=cache,
        command=command,
    )
    typer.echo(f"Wrote {out}; its README.md has the held-out scores.", err=True)
