"""One recording through a stream, into its result and its plot."""

import gc
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from phonoscope.bundle import load_bundle
from phonoscope.columns import NOT_FEATURES
from phonoscope.errors import PhonoscopeError, SettingsError
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.export import CsvWriter, JsonLinesWriter
from phonoscope.formats.feature_tiers import TierWriter
from phonoscope.formats.textgrids import Interval
from phonoscope.frames import Frames
from phonoscope.results import Results
from phonoscope.stream import Stream
from phonoscope.timing import HOP_S
from phonoscope.voice.tracker import VOICE_COLUMNS

from ..display.overview import Overview
from ..display.phone_report import PhoneScorer, csv_rows, json_lines, table_rows
from ..display.timeline import PLACE_COLUMNS, Timeline
from .jobs import Job

if TYPE_CHECKING:
    from .phone_source import PhoneSource

_PLOT_MAKER = "Phonoscope"
_FINISHING_S = 1.0  # more than any look-ahead: audio this far past `end_s` changes no frame before it

Writer = CsvWriter | JsonLinesWriter | TierWriter | Timeline | PhoneScorer


@dataclass(frozen=True, slots=True)
class Options:
    format: str = ""  # csv, jsonl, textgrid or timeline; by default, what suits the output
    model: str = "live"
    columns: str | None = None
    channel: int | None = None
    threshold: float = 0.5
    start_s: float = 0.0
    end_s: float = math.inf
    phones: "PhoneSource | None" = None  # with these, a row is a phone and not a frame
    overwrite: bool = False
    width: int = 120  # of a timeline
    colour: bool = False
    shares_output: bool = False  # several results follow one another, so rows name their file

    @property
    def results(self) -> Results:
        return Results("detect", self.overwrite)


@dataclass(frozen=True, slots=True)
class Outcome:
    done: bool
    messages: list[str]  # each is one line that names the file


def run_job(options: Options, job: Job, advance: Callable[[float], None]) -> Outcome:
    """`advance` is told of the job's bytes as they are done. A fault of this job alone is not raised."""
    left = float(job.size)

    def advance_by_share(share: float) -> None:
        nonlocal left
        amount = min(left, share * job.size)
        left -= amount
        advance(amount)

    try:
        for target in filter(None, (job.result, job.plot)):
            options.results.check(target)
        with AudioFile(job.source, options.channel) as audio:
            phones: list[Interval] = []
            messages: list[str] = []
            if options.phones:
                phones, messages = options.phones.phones(
                    job.source, job.place, options.model, options.channel
                )
                phones = [
                    each for each in phones if options.start_s <= each.start and each.end <= options.end_s
                ]
            _detect(audio, phones, job, options, advance_by_share)
        outcome = Outcome(True, [audio.warning, *messages] if audio.warning else messages)
    except PhonoscopeError as error:
        outcome = Outcome(False, [str(error)])
    advance(left)
    return outcome


def _detect(
    audio: AudioFile, phones: list[Interval], job: Job, options: Options, advance: Callable[[float], None]
) -> None:
    stream = Stream(audio.sample_rate, options.model, _needed_columns(options, job))
    shown_s = audio.duration_s and min(audio.duration_s, options.end_s) - options.start_s
    overview = None
    if job.plot:
        overview = Overview(stream.columns, audio.sample_rate, options.start_s, options.end_s, shown_s)
    sample_count = 0

    def all_frames() -> Iterator[Frames]:
        nonlocal sample_count
        for block in audio.blocks():
            sample_count += len(block)
            if overview:
                overview.listen(block)
            yield stream.push(block)
            advance(len(block) / audio.sample_rate / (audio.duration_s or math.inf))
            if sample_count / audio.sample_rate > options.end_s + _FINISHING_S:
                break
        yield stream.finish()

    with _opened(job.result, options.results) as file:
        writer = _writer(file, job.source, stream.columns, phones, options, shown_s)
        for frames in all_frames():
            frames = _between(frames, options.start_s, options.end_s)
            writer.write(frames)
            if overview:
                overview.write(frames)
        duration_s = sample_count / audio.sample_rate
        if options.start_s > duration_s:
            raise SettingsError(f"{job.source}: ends at {duration_s:.2f} s, before --start")
        if isinstance(writer, TierWriter | Timeline | PhoneScorer):
            writer.finish(min(duration_s, options.end_s + HOP_S))
    if overview and job.plot:
        # Matplotlib takes longer to import than most runs take.
        from ..display.plot import write_plot

        with options.results.write(job.plot, "wb") as file:
            write_plot(file, overview, job.source.name, min(duration_s, options.end_s), _PLOT_MAKER, phones)
        gc.collect()  # a figure is a cycle that holds its pixels


def _needed_columns(options: Options, job: Job) -> str | list[str] | None:
    if options.columns is not None or not (options.phones or (options.format == "textgrid" and not job.plot)):
        return options.columns
    features = _features(load_bundle(options.model).columns)
    return [*features, "intensity", *VOICE_COLUMNS] if options.phones else features


def _opened(result: Path | None, results: Results) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdout.buffer) if result is None else results.write(result, "wb")


def _writer(
    file: IO[bytes],
    source: Path,
    columns: tuple[str, ...],
    phones: list[Interval],
    options: Options,
    shown_s: float | None,
) -> Writer:
    name = str(source) if options.shares_output else None
    if options.phones:
        if options.format == "csv":
            return PhoneScorer(phones, csv_rows(file, _features(columns), name))
        if options.format == "jsonl":
            return PhoneScorer(phones, json_lines(file, name))
        return PhoneScorer(phones, table_rows(file, str(source), options.colour))
    if options.format == "csv":
        return CsvWriter(file, columns, name)
    if options.format == "jsonl":
        return JsonLinesWriter(file, columns, name)
    lanes = list(columns[1:]) if options.columns else _features(columns)
    if options.format == "textgrid":
        return TierWriter(file, lanes, options.threshold)
    if not options.columns:
        lanes = ["intensity", "f0", *lanes]
    with_places = not options.columns and set(PLACE_COLUMNS) <= set(columns)
    return Timeline(file, str(source), lanes, shown_s, options.width, options.colour, with_places)


def _features(columns: tuple[str, ...]) -> list[str]:
    return [column for column in columns if column not in NOT_FEATURES]


def _between(frames: Frames, start_s: float, end_s: float) -> Frames:
    if start_s == 0 and end_s == math.inf:
        return frames
    return Frames(frames.columns, frames.table[(frames["time"] >= start_s) & (frames["time"] <= end_s)], [])
