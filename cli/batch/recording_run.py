"""`phonoscope detect` on one recording: through a stream, into its result and its plot."""

import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import IO, TYPE_CHECKING

from phonoscope.bundle import aligning_model, load_bundle
from phonoscope.columns import NOT_FEATURES
from phonoscope.detection import speech_blocks
from phonoscope.errors import SettingsError
from phonoscope.files import rereadable
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.export import CsvWriter, JsonLinesWriter
from phonoscope.formats.feature_tiers import TierWriter
from phonoscope.formats.tiers import SpokenPhone
from phonoscope.frames import Frames
from phonoscope.phone_scores import score_as_they_come
from phonoscope.phonology import is_silence
from phonoscope.stream import Stream
from phonoscope.timing import HOP_S
from phonoscope.voice.tracker import VOICE_COLUMNS

from ..display.overview import Overview
from ..display.timeline import PLACE_COLUMNS, Timeline
from .jobs import Job
from .output import Output
from .runner import Report

if TYPE_CHECKING:
    from .phone_source import PhoneSource

_FINISHING_S = 1.0  # more than any look-ahead: audio this far past `end_s` changes no frame before it


@dataclass(frozen=True, slots=True)
class Options:
    model: str = "live"
    columns: str | None = None
    channel: int | None = None
    threshold: float = 0.5
    start_s: float = 0.0
    end_s: float = math.inf
    phones: "PhoneSource | None" = None  # with these, a row is a phone and not a frame
    width: int = 120  # of a timeline


class _Reading:
    """One pass over a recording, as far as `--start` and `--end` ask."""

    def __init__(
        self, audio: AudioFile, options: Options, columns: str | list[str] | None, plot: bool
    ) -> None:
        self._audio, self._options = audio, options
        self._stream = Stream(audio.sample_rate, options.model, columns)
        self.columns = self._stream.columns
        self.shown_s = audio.duration_s and min(audio.duration_s, options.end_s) - options.start_s
        self.reached_s = 0.0
        self.overview = None
        if plot:
            self.overview = Overview(
                self.columns, audio.sample_rate, options.start_s, options.end_s, self.shown_s
            )

    def frames(self, report: Report, share: float = 1) -> Iterator[Frames]:
        sample_count = 0
        for block in report.blocks(self._audio, share):
            sample_count += len(block)
            self.reached_s = sample_count / self._audio.sample_rate
            if self.overview:
                self.overview.listen(block)
            yield self._shown(self._stream.push(block))
            if self.reached_s > self._options.end_s + _FINISHING_S:
                break
        if self._options.start_s > self.reached_s:
            raise SettingsError(f"{self._audio.path}: ends at {self.reached_s:.2f} s, before --start")
        yield self._shown(self._stream.finish())

    def _shown(self, frames: Frames) -> Frames:
        start_s, end_s = self._options.start_s, self._options.end_s
        if start_s > 0 or end_s < math.inf:
            inside = (frames["time"] >= start_s) & (frames["time"] <= end_s)
            frames = Frames(frames.columns, frames.table[inside], [])
        if self.overview:
            self.overview.write(frames)
        return frames


def detect_recording(options: Options, output: Output, job: Job, report: Report) -> None:
    phones: list[SpokenPhone] = []
    if options.phones:
        reading, phones = _write_phones(options.phones, options, output, job, report)
    else:
        reading = _write_frames(options, output, job, report)
    if reading.overview and job.plot:
        # Matplotlib takes longer to import than most runs take.
        from ..display.plot import write_plot

        with output.results.write(job.plot, "wb") as file:
            write_plot(file, reading.overview, job.source.name, min(reading.reached_s, options.end_s), phones)
        gc.collect()  # a figure is a cycle that holds its pixels


def _write_frames(options: Options, output: Output, job: Job, report: Report) -> _Reading:
    columns: str | list[str] | None = options.columns
    if columns is None and output.format == "textgrid" and not job.plot:
        columns = _features(load_bundle(options.model).columns)
    with AudioFile(job.source, options.channel) as audio, output.open(job) as file:
        reading = _Reading(audio, options, columns, bool(job.plot))
        writer = _frame_writer(file, str(job.source), reading, options, output)
        for frames in reading.frames(report):
            writer.write(frames)
        if isinstance(writer, TierWriter | Timeline):
            writer.finish(min(reading.reached_s, options.end_s + HOP_S))
    return reading


def _frame_writer(
    file: IO[bytes], name: str, reading: _Reading, options: Options, output: Output
) -> CsvWriter | JsonLinesWriter | TierWriter | Timeline:
    columns = reading.columns
    if output.format in ("csv", "jsonl"):
        writer = CsvWriter if output.format == "csv" else JsonLinesWriter
        return writer(file, columns, name if output.is_shared else None)
    lanes = list(columns[1:]) if options.columns else _features(columns)
    if output.format == "textgrid":
        return TierWriter(file, lanes, options.threshold)
    if not options.columns:
        lanes = ["intensity", "f0", *lanes]
    with_places = not options.columns and set(PLACE_COLUMNS) <= set(columns)
    return Timeline(file, name, lanes, reading.shown_s, options.width, output.colour, with_places)


def _write_phones(
    source: "PhoneSource", options: Options, output: Output, job: Job, report: Report
) -> tuple[_Reading, list[SpokenPhone]]:
    """Each channel that has speakers is read by itself, side by side, so that rows come in order of time."""
    from phonoscope.alignment.phone_evidence import StoredEvidence
    from phonoscope.assessing import judge_phones, with_verdicts
    from phonoscope.assessment.verdicts import Verdict

    from ..display.phone_report import csv_rows, json_lines, table_rows

    columns = options.columns or [*_features(load_bundle(options.model).columns), "intensity", *VOICE_COLUMNS]
    with ExitStack() as stack:
        path = stack.enter_context(rereadable(job.source))

        @cache
        def listen(channel: int | None) -> StoredEvidence:
            bundle = load_bundle(aligning_model(options.model))
            return stack.enter_context(StoredEvidence(bundle, speech_blocks(path, None, channel)))

        by_channel: dict[int | None, list[tuple[SpokenPhone, Verdict]]] = {}
        for speaker in source.speakers(path, job, options.channel, options.model, report, listen):
            spoken = [each for each in speaker.phones if not is_silence(each.label)]
            # All are judged, so that a verdict is the same whatever stretch is shown.
            verdicts = judge_phones(listen(speaker.channel), spoken, source.language, options.model)
            by_channel.setdefault(speaker.channel, []).extend(
                (each, verdict)
                for each, verdict in zip(spoken, verdicts, strict=True)
                if options.start_s <= max(each.start, 0) and each.end <= options.end_s
            )
        phones = [phone for own in by_channel.values() for phone, _ in own]
        plotted = next(iter(by_channel)) if len(by_channel) == 1 else None
        if job.plot:
            by_channel.setdefault(plotted, [])
        readings, scores = {}, []
        for channel, own in by_channel.items():
            audio = stack.enter_context(AudioFile(path, channel))
            readings[channel] = _Reading(audio, options, columns, bool(job.plot) and channel == plotted)
            frames = readings[channel].frames(report, 1 / len(by_channel))
            own.sort(key=lambda pair: pair[0].start)
            rows = score_as_they_come(frames, [phone for phone, _ in own])
            scores.append(with_verdicts(rows, [verdict for _, verdict in own], options.model))
        reading = readings.get(plotted) or readings[channel]
        with output.open(job) as file:
            name = str(job.source) if output.is_shared else None
            if output.format == "csv":
                write_row = csv_rows(file, _features(reading.columns), name)
            elif output.format == "jsonl":
                write_row = json_lines(file, name)
            else:
                write_row = table_rows(file, str(job.source), output.colour, phones)
            for score in heapq.merge(*scores, key=lambda score: score.start):
                write_row(score)
    return reading, phones


def _features(columns: tuple[str, ...]) -> list[str]:
    return [column for column in columns if column not in NOT_FEATURES]
