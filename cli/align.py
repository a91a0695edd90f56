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
    transcript: Annotated[
        Path | None,
        typer.Option(
            help="Plain text, or timed utterances as TextGrid, EAF, SRT or WebVTT; needs --language."
        ),
    ] = None,
    tier: Annotated[
        list[str] | None,
        typer.Option(help="The transcript's tier, by name or position. Give it once for each speaker."),
    ] = None,
    language: Annotated[str | None, typer.Option(help="The text's language, as a code such as kn.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Pronunciations that take precedence.")] = None,
    model: Annotated[str, typer.Option(help="`live`, or a bundle's folder.")] = "live",
    channel: Annotated[
        int | None, typer.Option(min=1, help="Use this channel alone, counting from 1.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a TextGrid that is your own, or edited.")
    ] = False,
) -> None:
    """Find when each phone of a transcript was said, and write a Praat TextGrid."""
    from phonoscope.alignment.aligner import transcript_words
    from phonoscope.alignment.conversation import Said, align_conversation, read_transcript
    from phonoscope.errors import OutputError, SettingsError
    from phonoscope.files import rereadable
    from phonoscope.formats.audio import AudioFile
    from phonoscope.formats.utterances import Utterance
    from phonoscope.progress import printable, progress_bar
    from phonoscope.results import Results

    if sum(each is not None for each in (ipa, text, transcript)) != 1:
        raise SettingsError("give one of --ipa, --text and --transcript")
    if ipa is None and not language:
        raise SettingsError("--text and --transcript need --language")
    if tier and not transcript:
        raise SettingsError("--tier goes with --transcript")
    if out.exists() and out.suffix.lower() != ".textgrid":
        raise OutputError(f"{out}: is already there, and only a TextGrid is ever replaced")
    if transcript and transcript.exists() and out.exists() and out.samefile(transcript):
        raise OutputError(f"{out}: is the transcript, and is kept: choose another --out")
    results = Results("align", overwrite)
    results.check(out)

    with rereadable(audio) as recording:
        if language and ipa is None:
            from phonoscope.text.pronunciation import Pronouncer

            if transcript:
                utterances = read_transcript(transcript, recording, tier or ())
            else:
                utterances = [Utterance(text or "")]
            words = Pronouncer(language, lexicon).words_of_each(each.text for each in utterances)
        else:
            utterances, words = [Utterance("")], [transcript_words(ipa, None, None, None)]
        with AudioFile(recording) as file:
            work_s = file.duration_s and 2 * file.duration_s
        with progress_bar("Aligning", work_s) as advance:
            said = [*map(Said, utterances, words)]
            conversation = align_conversation(recording, said, model, channel, ipa is None, advance)
    with results.write(out) as grid:
        grid.writelines(conversation.textgrid_lines())
    for stretch in conversation.doubtful:
        typer.echo(f"{stretch.start:.2f}–{stretch.end:.2f} s: {printable(stretch.label)}", err=True)
