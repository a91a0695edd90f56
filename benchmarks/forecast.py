"""How well a `live` bundle forecasts the next consonant, on the recordings that it never trained on.

python benchmarks/forecast.py CORPUS [--model BUNDLE] [--out PLOT.png] [--cache FOLDER]

CORPUS is the one that the bundle was trained from. Prints Markdown; docs/formant-study.md has the method.
"""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from platformdirs import user_cache_path

from phonoscope.columns import FORMANT_RETROFLEX
from phonoscope.errors import PhonoscopeError
from phonoscope.files import atomic_write
from phonoscope.progress import printable
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.forecast.readings import LEAD_MS, VERDICTS
from phonoscope.training.forecast.scores import (
    ALL,
    CLASSES,
    EARLY_MEANS,
    NETWORK,
    WHOLE_MEANS,
    LanguageScores,
    score_forecasts,
)
from phonoscope.training.formants.scores import Estimate
from phonoscope.training.scoring.report import figure_style


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")


def interval(estimate: Estimate, digits: int) -> str:
    return f"{estimate.value:.{digits}f} ({estimate.low:.{digits}f}-{estimate.high:.{digits}f})"


def ratio(aoc: float, baseline_aoc: float) -> str:
    return f"{aoc / baseline_aoc:.2f}" if baseline_aoc else ""


def print_pairs(scores: dict[str, LanguageScores]) -> None:
    print_table(
        f"Retroflex or dental, {LEAD_MS} ms ahead. Ratios are of AOCs, to the regression on Praat's means.",
        [
            "Language",
            "Retroflex, dental",
            "Score",
            "Empty",
            "AOC %",
            "AOC %, empty as ties",
            "Ratio, whole vowel",
            f"Ratio, to {LEAD_MS} ms before",
            "Balanced accuracy",
        ],
        (
            [
                language,
                f"{each.counts['retroflex']}, {each.counts['dental']}",
                name,
                pair.empty,
                interval(pair.aoc, 1),
                f"{pair.strict_aoc:.1f}",
                *(ratio(pair.aoc.value, each.pairs[means].aoc.value) for means in (WHOLE_MEANS, EARLY_MEANS)),
                interval(pair.balanced_accuracy, 3),
            ]
            for language, each in scores.items()
            for name, pair in each.pairs.items()
        ),
    )


def print_classes(scores: dict[str, LanguageScores]) -> None:
    print_table(
        f"Place and manner, {LEAD_MS} ms ahead: balanced accuracy over classes that occur (chance 0.20).",
        ["Language", "Vowels", "Empty", *(head for task in CLASSES for head in (task.title(), "Classes"))],
        (
            [
                language,
                each.classes["place"].vowels,
                each.classes["place"].empty,
                *(
                    cell
                    for score in each.classes.values()
                    for cell in (interval(score.balanced_accuracy, 3), score.classes)
                ),
            ]
            for language, each in scores.items()
            if each.classes
        ),
    )


def print_events(scores: dict[str, LanguageScores]) -> None:
    print_table(
        "Events. Only `right` counts as right. Coverage is of consonants after a vowel, before they begin.",
        [
            "Language",
            "Precision",
            "Coverage",
            "Covered and right",
            "Lead in ms: quartiles",
            *(verdict.capitalize() for verdict in VERDICTS),
        ],
        (
            [
                language,
                *(
                    f"{share:.1%}".replace("nan%", "")
                    for share in (events.precision, events.coverage, events.right_coverage)
                ),
                ", ".join(f"{lead_ms:.0f}" for lead_ms in events.lead_quartiles_ms if events.coverage),
                *events.verdicts.values(),
            ]
            for language, each in scores.items()
            if (events := each.events)
        ),
    )


@figure_style()
def plot_error_by_lead(scores: dict[str, LanguageScores], path: Path) -> None:
    figure = Figure(figsize=(11, 3.8))
    panels = dict(zip((NETWORK, *CLASSES), figure.subplots(1, 3), strict=True))
    shown = [language for language, each in scores.items() if each.pairs] + [ALL]
    for index, language in enumerate(shown):
        each, colour = scores[language], "grey" if language == ALL else f"C{index}"
        for name, curve in each.curves.items():
            axes = panels[NETWORK if name == FORMANT_RETROFLEX else name]
            style = "--" if name == FORMANT_RETROFLEX else ".-"
            label = language if name == "place" else None
            axes.plot(list(curve), list(curve.values()), style, color=colour, label=label)
        if each.pairs:
            panels[NETWORK].plot(0, each.pairs[WHOLE_MEANS].aoc.value, "D", color=colour, mfc="white")
    panels[NETWORK].plot([], [], "k--", label=FORMANT_RETROFLEX)
    panels[NETWORK].plot([], [], "kD", mfc="white", label="mean formants, whole vowel")
    for name, axes in panels.items():
        axes.axvline(LEAD_MS, color="0.8", linewidth=1, zorder=0)
        axes.axhline(50 if name == NETWORK else 80, color="0.6", linestyle=":", linewidth=1)
        axes.set(xlim=(104, -4), ylim=(0, None), xlabel="lead before the consonant (ms)")
        axes.set_title("Retroflex or dental" if name == NETWORK else name.title())
        axes.set_ylabel("AOC (%)" if name == NETWORK else "balanced error (%)")
    panels["manner"].plot([], [], ":", color="0.6", label="chance")
    figure.legend(loc="outside lower center", ncols=8)
    with atomic_write(path, "wb") as file:
        figure.savefig(file, format=path.suffix[1:], dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="live")
    parser.add_argument("--out", type=Path, help="the plot of error against lead time: .png, .svg or .pdf")
    parser.add_argument("--cache", type=Path, default=user_cache_path("phonoscope") / "praat")
    options = parser.parse_args()
    if options.out and options.out.suffix not in (".png", ".svg", ".pdf"):
        parser.error("--out must end in .png, .svg or .pdf")
    try:
        by_code = score_forecasts(read_corpus(options.corpus), options.model, options.cache)
        scores = {
            printable(code) + ("" if each.trained_on or code == ALL else ", held out"): each
            for code, each in by_code.items()
        }
        print_pairs(scores)
        print_classes(scores)
        print_events(scores)
        print("\nNot scored, in whole or for retroflex or dental:\n")
        for language, each in scores.items():
            for note in each.notes:
                print(f"- {language}: {note}")
        if options.out:
            plot_error_by_lead(scores, options.out)
    except (PhonoscopeError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
