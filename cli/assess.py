"""`phonoscope assess`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False)


class Format(StrEnum):
    text = "text"
    json = "json"


@app.command()
def assess(
    audio: Annotated[Path, typer.Argument(help="The recording.")],
    text: Annotated[str | None, typer.Option(help="The words that were meant; needs --language.")] = None,
    ipa: Annotated[
        str | None, typer.Option(help="Or their phones, with spaces between them and | between words.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="The language, as a code such as en.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Pronunciations that take precedence.")] = None,
    format: Annotated[Format, typer.Option(help="A report to read, or one JSON object.")] = Format.text,
    model: Annotated[str, typer.Option(help="`live`, or a bundle's folder.")] = "live",
    channel: Annotated[
        int | None, typer.Option(min=1, help="Use this channel alone, counting from 1.")
    ] = None,
) -> None:
    """Score the pronunciation of each phone and word, and say what to change."""
    import msgspec

    from phonoscope.alignment.aligner import transcript_words
    from phonoscope.assessing import assess_words
    from phonoscope.detection import speech_blocks
    from phonoscope.errors import SettingsError
    from phonoscope.progress import track

    from .display.assessment_report import JSON_VERSION, print_assessment

    if (ipa is None) == (text is None):
        raise SettingsError("give one of --text and --ipa")
    if text is not None and not language:
        raise SettingsError("--text needs --language")
    if lexicon and text is None:
        raise SettingsError("--lexicon goes with --text")
    words = transcript_words(ipa, text, language, lexicon)
    result = assess_words(track(speech_blocks(audio, None, channel), "Listening"), words, language, model)
    if format is Format.json:
        sys.stdout.buffer.write(msgspec.json.encode({"version": JSON_VERSION, **result.as_json()}) + b"\n")
    else:
        print_assessment(result)
