"""`phonoscope transcribe`: each recording through the transcriber, into its result."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

import msgspec

from phonoscope.bundle import load_bundle
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.eaf import eaf_lines
from phonoscope.formats.export import csv_line, encoded
from phonoscope.formats.json_events import rounded
from phonoscope.formats.textgrids import textgrid_lines
from phonoscope.frames import HeardPhone
from phonoscope.results import Results
from phonoscope.transcription.inventory import read_inventory
from phonoscope.transcription.phrases import transcription_tiers
from phonoscope.transcription.transcriber import Transcriber

from ..display.transcript import phrase_lines
from .jobs import Job
from .output import Output, choose_output, write_each
from .runner import Batch, Report

SUFFIXES = {"csv": ".csv", "jsonl": ".jsonl", "textgrid": ".TextGrid", "eaf": ".eaf", "text": ".txt"}


def transcribe_files(
    batch: Batch,
    model: str,
    inventory: str | None,
    channel: int | None,
    format: str | None,
    out: Path | None,
    overwrite: bool,
) -> None:
    output = choose_output(batch, Results("transcribe", overwrite), out, format, SUFFIXES)
    labels = None if inventory is None else read_inventory(inventory)
    Transcriber(load_bundle(model), labels)  # so that a wrong model fails once, and not for every file
    width = shutil.get_terminal_size().columns if output.is_terminal else None
    write_each(batch, output, partial(_transcribe, model, labels, channel, width))


def _transcribe(
    model: str,
    inventory: tuple[str, ...] | None,
    channel: int | None,
    width: int | None,
    output: Output,
    job: Job,
    report: Report,
) -> None:
    transcriber = Transcriber(load_bundle(model), inventory)
    name = encoded(str(job.source)).decode() if output.is_shared else None
    with AudioFile(job.source, channel) as audio, output.open(job) as file:
        phones = transcriber.phones_in(report.speech(audio))
        if output.format == "text":
            lines = phrase_lines(phones, name, width, output.colour)
        elif output.format == "csv":
            lines = _csv_lines(phones, name)
        elif output.format == "jsonl":
            lines = _json_lines(phones, name)
        elif output.format == "eaf":
            lines = eaf_lines(
                transcription_tiers(phones), job.source, job.result.parent if job.result else Path()
            )
        else:
            tiers = transcription_tiers(phones)  # first, as the duration is known only after it
            lines = textgrid_lines(tiers, transcriber.duration_s)
        for line in lines:
            file.write(encoded(line))
            if output.is_terminal:
                file.flush()


def _csv_lines(phones: Iterator[HeardPhone], name: str | None) -> Iterator[str]:
    source = [name] if name else []
    yield csv_line(["label", "start", "end", "confidence", *["file"] * len(source)])
    for phone in phones:
        numbers = f"{phone.start:.4f}", f"{phone.end:.4f}", f"{phone.confidence:.3f}"
        yield csv_line([phone.label, *numbers, *source])


def _json_lines(phones: Iterator[HeardPhone], name: str | None) -> Iterator[str]:
    for phone in phones:
        yield msgspec.json.encode(rounded(asdict(phone)) | ({"file": name} if name else {})).decode() + "\n"
