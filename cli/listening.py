"""`phonoscope listen`: a microphone through a stream, to the display or a pipe, and to a recording."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from phonoscope.formats.export import CsvWriter, JsonLinesWriter
from phonoscope.formats.json_events import forecast_json, phone_json
from phonoscope.frames import Frames
from phonoscope.interrupts import on_interrupt
from phonoscope.listening.microphone import Microphone
from phonoscope.listening.relay import Relay
from phonoscope.listening.wav_recorder import record_wav
from phonoscope.progress import printable
from phonoscope.stream import Stream

from .display.live_display import MUTED, live_display, losses


def listen(
    microphone: Microphone,
    *,
    model: str,
    columns: str | None,
    output: Literal["display", "csv", "jsonl"],
    forecasts: bool,
    phones: bool,
    inventory: Sequence[str] | None,
    record: Path | None,
    duration_s: float | None,
) -> None:
    """Runs until Ctrl-C, SIGTERM or the end of the duration. The last frames are written in every case."""
    rate = microphone.sample_rate
    new_stream = partial(Stream, rate, model, columns, phones=phones, inventory=inventory)
    # Loading the model and its compiled code once the microphone is open could overflow it.
    new_stream().push(np.zeros(rate, np.float32))
    stream = new_stream()
    title = f"{microphone.device.name}, {rate} Hz" + (f", recording to {record}" if record else "")
    with ExitStack() as stack:
        stack.enter_context(on_interrupt(microphone.stop))
        append = stack.enter_context(record_wav(record, rate)) if record else None
        stack.enter_context(microphone)
        relay = Relay(microphone, append, duration_s)
        stack.callback(_summarise, microphone, relay, record)
        stack.enter_context(relay)
        write: Callable[[Frames], None]
        if output == "display":
            write = stack.enter_context(
                live_display(stream.columns, microphone, f"{title}. Ctrl-C stops", phones)
            ).write
        else:
            _tell(f"listening to {title}")
            write = _piped(stream.columns, output, forecasts, microphone)
        stack.callback(lambda: write(stream.finish()))
        for block in relay.blocks():
            write(stream.push(block))


def _piped(
    columns: Sequence[str], output: str, forecasts: bool, microphone: Microphone
) -> Callable[[Frames], None]:
    file = sys.stdout.buffer
    writer = CsvWriter(file, columns) if output == "csv" else JsonLinesWriter(file, columns)
    was_muted = False

    def write(frames: Frames) -> None:
        nonlocal was_muted
        if forecasts and output == "jsonl":
            file.writelines(forecast_json(forecast) + b"\n" for forecast in frames.forecasts)
        writer.write(frames)
        file.writelines(phone_json(phone) + b"\n" for phone in frames.phones)
        file.flush()
        if microphone.seems_muted and not was_muted:
            _tell(MUTED)
            was_muted = True

    return write


def _summarise(microphone: Microphone, relay: Relay, record: Path | None) -> None:
    if microphone.overflows:
        _tell(losses(microphone))
    if relay.skipped_s:
        _tell(f"the output was not read in time, so {relay.skipped_s:.2f} s of its rows are of silence")
    if record and relay.heard_s:
        _tell(f"saved {relay.heard_s:.1f} s to {record}")


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
