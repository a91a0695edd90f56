import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from .options import Inventory

app = typer.Typer(add_completion=False)


@app.command()
def listen(
    device: Annotated[str | None, Option(help="A microphone's number, or part of its name.")] = None,
    list_devices: Annotated[bool, Option("--list-devices", help="List the microphones and stop.")] = False,
    channel: Annotated[int | None, Option(min=1, help="Use only this channel, counted from 1.")] = None,
    record: Annotated[Path | None, Option(help="Also save the audio to this new WAV file.")] = None,
    duration: Annotated[float | None, Option(min=0, max=1e9, help="Stop after so many seconds.")] = None,
    output: Annotated[
        Literal["display", "csv", "jsonl"] | None,
        Option("--format", help="By default the display on a terminal, and CSV when piped."),
    ] = None,
    forecasts: Annotated[bool, Option(help="Put forecast events among the rows of JSON Lines.")] = True,
    phones: Annotated[
        bool | None,
        Option(show_default=False, help="Transcribe: by default in the display, and not in JSON Lines."),
    ] = None,
    inventory: Inventory = None,
    columns: Annotated[str | None, Option(help="Only these, separated by commas.")] = None,
    model: Annotated[str, Option(help="live, paper, or a bundle's folder.")] = "live",
) -> None:
    """Show the features of what the microphone hears, as it is spoken."""
    from phonoscope.errors import SettingsError
    from phonoscope.listening import microphone
    from phonoscope.transcription.inventory import read_inventory

    from . import listening
    from .display import live_display

    if list_devices:
        live_display.print_devices(microphone.input_devices())
        return
    output = output or ("display" if sys.stdout.isatty() else "csv")
    if phones is None:
        phones = inventory is not None or (output == "display" and columns is None)
    if phones and output == "csv":
        raise SettingsError("CSV has no place for phones: give --format jsonl")
    if inventory is not None and not phones:
        raise SettingsError("--inventory doesn't go with --no-phones")
    listening.listen(
        microphone.Microphone(device, channel),
        model=model,
        columns=columns,
        output=output,
        forecasts=forecasts,
        phones=phones,
        inventory=None if inventory is None else read_inventory(inventory),
        record=record,
        duration_s=duration,
    )
