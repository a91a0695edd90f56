"""`phonoscope search`: every recording's hits, ranked together."""

import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from phonoscope.bundle import load_bundle
from phonoscope.errors import OutputError
from phonoscope.files import rereadable
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.export import encoded
from phonoscope.results import Results
from phonoscope.speakers import read_speakers
from phonoscope.transcription.search import Hit, Search, best_first

from ..display.hit_report import HitRow, csv_lines, table_lines
from ..display.transcript import SURE_CONFIDENCE
from ..display.wording import counted, not_understood
from .clips import Clip, clip_name, cut_clips, prepare_clips
from .jobs import Job
from .output import table_path, wants_colour
from .runner import Batch, Report, say

SHOWN_HITS = 20


@dataclass(frozen=True, slots=True)
class Query:
    description: str
    limit: int | None
    min_score: float
    grids: Path | None
    tier: str | None
    model: str
    channel: int | None


class _Ranking:
    """Hits wait in a temporary database, since a large corpus may have more than memory holds."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute(f"CREATE TABLE hits (job, {', '.join(map(repr, HitRow._fields))})")
        self._jobs: list[Job] = []
        self.count = 0
        self.not_understood: Counter[str] = Counter()

    def add(self, job: Job, found: tuple[list[HitRow], Counter[str]]) -> None:
        rows, labels = found
        self._database.executemany(
            f"INSERT INTO hits VALUES ({len(self._jobs)}{', ?' * len(HitRow._fields)})", rows
        )
        self._jobs.append(job)
        self.count += len(rows)
        self.not_understood += labels

    def best(self, count: int) -> Iterator[tuple[Job, HitRow]]:
        for job, *row in self._database.execute(
            "SELECT * FROM hits ORDER BY score DESC, job, start LIMIT ?", [count]
        ):
            yield self._jobs[job], HitRow(*row)

    def likely_count(self) -> int:
        return int(
            self._database.execute(
                "SELECT count(*) FROM hits WHERE score >= ?", [SURE_CONFIDENCE]
            ).fetchone()[0]
        )

    def close(self) -> None:
        self._database.close()


def search_files(batch: Batch, query: Query, out: Path | None, clips: Path | None, overwrite: bool) -> None:
    results = Results("search", overwrite)
    search = Search(query.description)
    batch.check_grids(query.grids, query.tier)
    if not query.grids:
        search.in_audio([], load_bundle(query.model))  # refuses, once, what the model can't hear
    table = table_path(batch, results, out, "hits.csv") if out else None
    if clips:
        prepare_clips(batch, clips)
    try:
        with closing(_Ranking()) as ranking:
            if searched := batch.run(partial(_search, query), ranking.add):
                _present(batch, ranking, searched, query.limit, results, table, clips)
    except sqlite3.OperationalError as error:
        raise OutputError(f"the hits can't be sorted in the temporary folder: {error}") from error


def _present(
    batch: Batch,
    ranking: _Ranking,
    searched: int,
    limit: int | None,
    results: Results,
    table: Path | None,
    clips: Path | None,
) -> None:
    count = min(ranking.count, limit or ranking.count)
    cuts: dict[Job, list[Clip]] = defaultdict(list)

    def listed() -> Iterator[tuple[Path, HitRow, Path | None]]:
        for rank, (job, row) in enumerate(ranking.best(count), 1):
            yield job.source, row, clips and clips / clip_name(rank, job, row.start)

    summary = f"{counted(count, 'hit')} in {counted(searched, 'recording')}"
    if doubtful_count := max(0, count - ranking.likely_count()):
        summary += f" ({doubtful_count:,} doubtful, scoring under {SURE_CONFIDENCE})"
    if table or not sys.stdout.isatty():
        with results.write(table, "wb") if table else nullcontext(sys.stdout.buffer) as file:
            file.writelines(map(encoded, csv_lines(listed(), bool(clips))))
        summary += f", listed in {table}" if table else ""
    else:
        shown = [(source, row) for source, row, _ in islice(listed(), limit or SHOWN_HITS)]
        sys.stdout.writelines(table_lines(shown, not batch.is_one_file, wants_colour()))
        if len(shown) < count:
            summary += f"; these are the best {len(shown)}, and --limit or --out gives more"
    sys.stdout.flush()
    if ranking.not_understood:
        say(not_understood(ranking.not_understood))
    if sys.stderr.isatty():
        say(summary)
    if clips and count:
        for (job, row), (*_, path) in zip(ranking.best(count), listed(), strict=True):
            cuts[job].append(Clip(row.start, row.end, row.channel, str(path)))
        cut_count = cut_clips(batch, results, cuts)
        if sys.stderr.isatty():
            say(f"{counted(cut_count, 'clip')} in {clips}")


def _search(query: Query, job: Job, report: Report) -> tuple[list[HitRow], Counter[str]]:
    search = Search(query.description)
    if query.grids:
        with rereadable(job.source) as path:
            speakers = read_speakers(path, job.grid_in(query.grids), query.tier, query.channel)
        rows = [row for each in speakers for row in _rows(search.in_phones(each.phones), query, each.channel)]
    else:
        with AudioFile(job.source, query.channel) as audio:
            rows = _rows(
                search.in_audio(report.speech(audio), load_bundle(query.model)), query, query.channel
            )
    return rows, search.not_understood


def _rows(hits: Iterable[Hit], query: Query, channel: int | None) -> list[HitRow]:
    hits = (hit for hit in hits if hit.score >= query.min_score)
    return [HitRow.of(hit, channel) for hit in (best_first(hits, query.limit) if query.limit else hits)]
