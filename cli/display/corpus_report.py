"""What the corpus commands print."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.filesize import decimal
from rich.table import Table
from rich.text import Text

from phonoscope.contrasts import Contrast
from phonoscope.progress import printable
from phonoscope.training.corpora.check import Findings
from phonoscope.training.corpora.corpus import Problem
from phonoscope.training.corpora.fetch import Item
from phonoscope.training.corpora.recipes import CORPUS_LICENCE, CREDIT, Recipe

if TYPE_CHECKING:  # The other commands start faster without the aligner.
    from phonoscope.training.corpora.align import Outcome, Plan

# Of a thing that may occur thousands of times, so many are named unless the user asks for all.
EXAMPLES = 10


def show_recipes(recipes: Mapping[str, Recipe]) -> None:
    rows = [
        (name, recipe.title, str(recipe.resource), _total([each.size_bytes for each in recipe.archives]))
        for name, recipe in recipes.items()
    ]
    _table(("Name", "Corpus", "OpenSLR", "Download"), rows, text_columns=2)
    _say(f"All are {CREDIT}, {CORPUS_LICENCE}. `es` is every Spanish corpus, and `paper` is everything.")
    _say("A size marked ? is asked of the server before anything is downloaded.")


def show_downloads(items: Sequence[Item], free_bytes: int) -> None:
    rows = [
        (
            item.recipe.title,
            item.url.rpartition("/")[2],
            f"{CREDIT}, {item.licence}",
            _total([item.size_bytes]),
        )
        for item in items
    ]
    _table(("Corpus", "File", "Licence", "Size"), rows, text_columns=3)
    total = _total([item.size_bytes for item in items])
    _say(f"To download: {total}, which unpacks to more. Free on the disk: {decimal(free_bytes)}.")


def show_findings(findings: Findings, contrasts: Mapping[str, Contrast], everything: bool) -> None:
    languages = findings.languages
    _table(
        ("Language", "Recordings", "Aligned", "Minutes", "Speakers", "F/M", "Phones", "Kinds", "spn"),
        [
            (
                language,
                f"{summary.recordings:,}",
                f"{summary.recordings - summary.unaligned:,}",
                f"{summary.seconds / 60:,.1f}",
                f"{len(summary.speakers):,}",
                "{f}/{m}".format_map(Counter(summary.speakers.values())),
                f"{summary.phones.total():,}",
                f"{len(summary.phones):,}",
                f"{summary.unknown_words:,}",
            )
            for language, summary in languages.items()
        ],
    )
    aligned = {language: summary for language, summary in languages.items() if summary.phones}
    names = list(contrasts)
    for start in range(0, len(names) if aligned else 0, 4):  # Four fit in 80 columns.
        shown = names[start : start + 4]
        rows = [
            (language, *("{:,}/{:,}".format(*summary.examples(contrasts[name])) for name in shown))
            for language, summary in aligned.items()
        ]
        _table(("Examples +/-", *shown), rows)
    labels = sorted(findings.unknown_labels.items(), key=lambda entry: -len(entry[1]))
    _list(
        [f"Unknown label {label!r}: {len(grids):,}×, first in {grids[0]}" for label, grids in labels],
        everything,
    )
    show_problems(findings.problems, everything)
    if findings.is_sound:
        _say("No problems found.")


def show_problems(problems: Iterable[Problem], everything: bool = True) -> None:
    by_cause = defaultdict(list)
    for problem in problems:
        by_cause[problem.cause].append(f"{problem.path}: {problem.cause}")
    for lines in by_cause.values():
        _list(lines, everything)


def show_alignment(plan: "Plan", outcomes: Iterable["Outcome"], everything: bool) -> bool:
    """Names each fault as it comes, and says whether every recording now has a TextGrid."""
    show_problems(plan.problems, everything)
    if plan.languages:
        counts = (f"{code} ({count:,})" for code, count in plan.languages.most_common())
        _say(f"Texts are pronounced as: {', '.join(counts)}.")
    aligned = doubtful = 0
    for outcome in outcomes:
        aligned += not outcome.skipped
        doubtful += bool(outcome.doubtful)
        if outcome.skipped:
            _say(f"{outcome.audio}: skipped: {outcome.skipped}")
        for stretch in outcome.doubtful if everything or doubtful <= EXAMPLES else ():
            _say(f"{outcome.audio}: doubtful at {stretch.start:.2f}–{stretch.end:.2f} s: {stretch.label}")
    if not everything and doubtful > EXAMPLES:
        _say(f"{doubtful - EXAMPLES:,} more recordings are doubtful in places: see their tier `doubtful`.")
    _show_unknown_words(plan.unknown_words)
    skipped = plan.unaligned - aligned
    _say(
        f"Aligned: {aligned:,}, of which {doubtful:,} doubtful. Skipped: {skipped:,}. "
        f"Had a TextGrid already: {plan.already_aligned:,}."
    )
    return not skipped


def _show_unknown_words(counts: Counter[tuple[str, str]]) -> None:
    by_language = defaultdict(list)
    for (language, word), count in counts.most_common():
        by_language[language].append(word if count == 1 else f"{word} ({count:,}×)")
    for language, words in by_language.items():
        _say(f"No pronunciation in {language}, so labelled spn: {' '.join(words)}")


def _total(sizes_bytes: Sequence[int | None]) -> str:
    known = [size for size in sizes_bytes if size is not None]
    return ("over " * (len(known) < len(sizes_bytes)) + decimal(sum(known))) if known else "?"


def _list(lines: Sequence[str], everything: bool) -> None:
    for line in lines if everything else lines[:EXAMPLES]:
        _say(line)
    if not everything and len(lines) > EXAMPLES:
        _say(f"… and {len(lines) - EXAMPLES:,} more like these; --all lists them.")


def _say(line: str) -> None:
    print(printable(line))


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(
            Text(printable(header)), justify="left" if index < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table, "")
