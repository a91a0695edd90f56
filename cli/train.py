"""`phonoscope train`."""

import shlex
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(add_completion=False)


class Part(StrEnum):
    forecast = "forecast"
    decoder = "decoder"
    scorer = "scorer"


def _folder(help: str) -> Any:
    return typer.Option(exists=True, file_okay=False, help=help)


@app.command()
def train(
    corpus: Annotated[Path, typer.Argument(help="A folder of recordings with TextGrids beside them.")],
    out: Annotated[Path, typer.Option(help="The bundle's folder.")],
    config: Annotated[Path | None, typer.Option(help="Settings in YAML.")] = None,
    base: Annotated[
        str | None, typer.Option("--from", metavar="MODEL", help="Adapt this bundle: `live`, or a folder.")
    ] = None,
    only: Annotated[
        list[Part] | None, typer.Option(help="Make only this part of --from anew. May be repeated.")
    ] = None,
    noise: Annotated[
        list[Path] | None, _folder("Recorded noises and music to mix in. May be repeated.")
    ] = None,
    rooms: Annotated[Path | None, _folder("Impulse responses of rooms to speak in.")] = None,
    learners: Annotated[
        Path | None, _folder("Learners' recordings, with experts' scores in scores.tsv.")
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

    if only and base is None:
        raise typer.BadParameter("needs --from, for the other parts", param_hint="--only")
    if Part.scorer in (only or ()) and learners is None:
        raise typer.BadParameter("the scorer needs --learners", param_hint="--only")
    bundle = None if base is None else load_bundle(base)
    settings, recordings = load_config(config, bundle, adapt=not only), read_corpus(corpus)

    from phonoscope.training.bundle.train import (
        train_bundle,  # TensorFlow is slow to load, so mistakes show first.
    )
    from phonoscope.training.data.surroundings import Recorded

    # A model card is passed on, so it names no folder above the user's own.
    words = [Path(word).name if Path(word).is_absolute() else word for word in sys.argv[1:]]
    command = " ".join(shlex.join(["phonoscope", *words]).splitlines())
    train_bundle(
        recordings,
        out,
        settings,
        recorded=Recorded(
            [path for each in noise or () for path in find_audio(each)], find_audio(rooms) if rooms else ()
        ),
        learners=learners,
        only=only or (),
        base=bundle,
        cache=cache,
        command=command,
    )
    typer.echo(f"Wrote {out}; its README.md has the held-out scores.", err=True)
