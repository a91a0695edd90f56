"""`phonoscope vowels`: every recording's vowels, gathered by speaker into one table and a chart each."""

import pickle
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from phonoscope.errors import OutputError, SettingsError
from phonoscope.files import rereadable
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.export import encoded
from phonoscope.progress import track
from phonoscope.results import Results
from phonoscope.speakers import read_speakers
from phonoscope.stream import Stream
from phonoscope.timing import SAMPLE_RATE
from phonoscope.transcription.inventory import Inventory, read_inventory
from phonoscope.voice.tracker import VOICE_COLUMNS
from phonoscope.vowel_meter import MeasuredVowels, VowelMeter
from phonoscope.vowel_space import VowelSpace

from ..display.vowel_report import CSV_HEADER, SpeakerSummary, cautions, csv_lines, summary_lines
from ..display.wording import not_understood
from .jobs import Job, file_name, result_stems
from .output import table_path
from .runner import Batch, Report, say
from .speaker_names import SpeakerNames

MIN_CHARTED = 3
_Found = tuple[list[tuple[str, MeasuredVowels]], Counter[str]]  # by tier's speaker; labels not understood


@dataclass(frozen=True, slots=True)
class VowelSource:
    grids: Path | None  # without them, recordings are transcribed
    tier: str | None
    inventory: Inventory | None
    model: str
    channel: int | None

    def stream(self, sample_rate: int) -> Stream:
        return Stream(sample_rate, self.model, VOICE_COLUMNS, phones=not self.grids, inventory=self.inventory)


class _Part(NamedTuple):
    """One speaker's vowels in one recording."""

    source: Path
    speaker: str
    offset: int


class _Spool:
    """No row can be written before its speaker's last vowel is known, so they wait in a temporary file."""

    def __init__(self, file: IO[bytes], names: SpeakerNames) -> None:
        self._file, self._names = file, names
        self.parts: list[_Part] = []
        self.by_speaker: dict[str, list[_Part]] = {}
        self.not_understood: Counter[str] = Counter()

    def add(self, job: Job, found: _Found) -> None:
        self.not_understood += found[1]
        for tier_speaker, measured in found[0]:
            if measured.vowels:
                part = _Part(job.source, self._names.name(job, tier_speaker), self._file.tell())
                pickle.dump(measured, self._file)
                self.parts.append(part)
                self.by_speaker.setdefault(part.speaker, []).append(part)

    def read(self, part: _Part) -> MeasuredVowels:
        self._file.seek(part.offset)
        measured: MeasuredVowels = pickle.load(self._file)
        return measured

    def space(self, speaker: str) -> VowelSpace:
        return VowelSpace.of(map(self.read, self.by_speaker[speaker]))


def measure_files(
    batch: Batch, source: VowelSource, rule: str | None, out: Path, charts: bool, overwrite: bool
) -> None:
    batch.check_grids(source.grids, source.tier)
    if source.inventory is not None:
        if source.grids:
            raise SettingsError("--inventory is for transcribing, so it doesn't go with --phones")
        source = replace(source, inventory=read_inventory(source.inventory))
    source.stream(SAMPLE_RATE)  # so that a wrong model fails once, and not for every file
    names, results = SpeakerNames(batch.jobs, rule), Results("vowels", overwrite)
    table = table_path(batch, results, out, "vowels.csv")
    with tempfile.TemporaryFile() as file:
        spool = _Spool(file, names)
        if not batch.run(partial(_measure, source), spool.add):
            return
        speakers = {
            name: SpeakerSummary.of(spool.space(name), len(parts)) for name, parts in spool.by_speaker.items()
        }
        with results.write(table, "wb") as rows:
            rows.write(encoded(CSV_HEADER))
            for part in track(spool.parts, "Writing the table"):
                lines = csv_lines(part.source, part.speaker, spool.read(part), speakers[part.speaker].norms)
                rows.writelines(map(encoded, lines))
        charted = [name for name, each in speakers.items() if charts and each.usable_count >= MIN_CHARTED]
        chart_count = _draw(batch, results, spool, charted, table.parent) if charted else 0
    if sys.stdout.isatty():
        sys.stdout.writelines(summary_lines(speakers, table, chart_count))
        sys.stdout.flush()
    if len(spool.parts) > 1:
        say(names.explanation())
    if spool.not_understood:
        say(not_understood(spool.not_understood))
    for line in cautions(speakers):
        say(line)


def _draw(batch: Batch, results: Results, spool: _Spool, speakers: list[str], folder: Path) -> int:
    # Matplotlib takes longer to import than most runs take.
    from ..display.vowel_chart import write_chart

    stems = result_stems([Path(file_name(name).replace(".", "_") + "-vowels") for name in speakers])
    count = 0
    for speaker, stem in zip(speakers, track(stems, "Drawing charts"), strict=True):
        try:
            with results.write(folder / f"{stem}.png", "wb") as file:
                write_chart(file, speaker, spool.space(speaker))
            count += 1
        except OutputError as error:
            say(str(error))
            batch.status = 1
    return count


def _measure(source: VowelSource, job: Job, report: Report) -> _Found:
    if not source.grids:
        meter = VowelMeter()
        _read(source, job.source, source.channel, [meter], report, 1)
        return [("", meter.finish())], Counter()
    with rereadable(job.source) as path:
        speakers = read_speakers(path, job.grid_in(source.grids), source.tier, source.channel)
        meters = [(speaker, VowelMeter(speaker.phones)) for speaker in speakers]
        channels = {speaker.channel for speaker in speakers}
        for channel in channels:
            own = [meter for speaker, meter in meters if speaker.channel == channel]
            _read(source, path, channel, own, report, 1 / len(channels))
    measured = [(speaker.name, meter.finish(chain(*speaker.other_voices))) for speaker, meter in meters]
    return measured, sum((meter.not_understood for _, meter in meters), Counter())


def _read(
    source: VowelSource,
    path: Path,
    channel: int | None,
    meters: list[VowelMeter],
    report: Report,
    share: float,
) -> None:
    with AudioFile(path, channel) as audio:
        stream = source.stream(audio.sample_rate)
        for block in chain(report.blocks(audio, share), [None]):
            frames = stream.finish() if block is None else stream.push(block)
            for meter in meters:
                meter.push(frames)
