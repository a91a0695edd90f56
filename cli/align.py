"""`phonoscope align`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False)


@app.command()
def align(
    audio: Annotated[Path, typer.Argument(help="The recording.")],
    out: Annotated[Path, typer.Option(help="The TextGrid to write.")],
    ipa: Annotated[
        str | None, typer.Option(help="Phones with spaces between them, and | between words.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="The words as they are spelled; needs --language.")] = None,
    language: Annotated[str | None, typer.Option(help="The text's language, as a code such as kn.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Pronunciations that take precedence.")] = None,
    model: Annotated[str, typer.Option(help="`live`, or a bundle's folder.")] = "live",
    channel: Annotated[
        int | None, typer.Option(min=1, help="Use this channel alone, counting from 1.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the TextGrid if it is there.")
    ] = False,
) -> None:
    """Find when each phone of a transcript was said, and write a Praat TextGrid."""
    from phonoscope.alignment.aligner import align_audio, transcript_words
    from phonoscope.errors import OutputError
    from phonoscope.progress import printable

    if out.exists() and not (overwrite and out.suffix.lower() == ".textgrid"):
        raise OutputError(f"{out}: is already there; only a TextGrid is replaced, and only with --overwrite")
    words = transcript_words(ipa, text, language, lexicon)
    alignment = align_audio(audio, None, words, model, channel, must_fit=ipa is None)
    alignment.write(out)
    for stretch in alignment.doubtful:
        typer.echo(f"{stretch.start:.2f}–{stretch.end:.2f} s: {printable(stretch.label)}", err=True)
