"""`phonoscope corpus`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Fetch, align and check a corpus.")

Corpus = Annotated[Path, typer.Argument(metavar="CORPUS", help="A folder of recordings.")]
Out = Annotated[Path, typer.Option(help="The corpus folder to make or add to.")]
FemaleOnly = Annotated[
    bool, typer.Option("--female", help="Leave out male speakers, as the paper mostly does.")
]
Everything = Annotated[bool, typer.Option("--all", help="List every problem, not ten of a kind.")]


@app.command()
def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(help="Such as kn, es-CL, or paper for all. Without any, lists them.")
    ] = None,
    out: Out = Path("corpus"),
    female: FemaleOnly = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask before downloading.")] = False,
    mirror: Annotated[str, typer.Option(help="OpenSLR, or a mirror of it.")] = "https://www.openslr.org",
    lexicon_mirror: Annotated[
        str, typer.Option(help="Google's language-resources repository, or a mirror of it.")
    ] = "https://raw.githubusercontent.com/google/language-resources/master",
    checksums: Annotated[bool, typer.Option(help="Insist on the published SHA-256 sums.")] = True,
) -> None:
    """Download the paper's corpora and lexicons from OpenSLR. Run it again to resume."""
    from phonoscope.training.corpora.fetch import Fetcher
    from phonoscope.training.corpora.recipes import choose_recipes, load_recipes

    from .display import corpus_report

    if not names:
        corpus_report.show_recipes(load_recipes())
        return
    fetcher = Fetcher(out, mirror, lexicon_mirror, checksums)
    if items := fetcher.plan(choose_recipes(names, female)):
        corpus_report.show_downloads(items, fetcher.free_bytes())
        if not yes:
            typer.confirm("Download?", abort=True)
        for item in items:
            typer.echo(fetcher.fetch(item))
    typer.echo(f"All is in {out}. `phonoscope corpus align` comes next.")


@app.command("import")
def import_(
    source: Annotated[
        Path, typer.Argument(help="A language's folder, or one of its tables, such as train.tsv.")
    ],
    out: Out = Path("corpus"),
    female: FemaleOnly = False,
    clips_per_speaker: Annotated[int | None, typer.Option(min=1, help="Take at most so many.")] = None,
) -> None:
    """Copy in a language of Common Voice that you have downloaded and unpacked."""
    from phonoscope.training.corpora.common_voice import LICENCE, import_common_voice

    from .display import corpus_report

    count, problems = import_common_voice(source, out, clips_per_speaker, female)
    corpus_report.show_problems(problems)
    typer.echo(
        f"{count:,} clips of Common Voice ({LICENCE}) are in {out}. `phonoscope corpus align` comes next."
    )
    raise typer.Exit(bool(problems))


@app.command()
def align(
    corpus: Corpus,
    language: Annotated[str | None, typer.Option(help="The language spoken, such as kn or es-ES.")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Pronunciations that take precedence.")] = None,
    tier: Annotated[
        list[str] | None, typer.Option(help="The tier of utterances, by name or position. May be repeated.")
    ] = None,
    model: Annotated[str, typer.Option(help="A bundle's name or folder.")] = "live",
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes. By default one for each core.")] = None,
    everything: Everything = False,
) -> None:
    """Write a TextGrid beside each recording that has a transcript and no phones. Run it again to resume."""
    from phonoscope.training.corpora.align import plan_alignment, run_alignment

    from .display import corpus_report

    plan = plan_alignment(corpus, language, lexicon, model, tier or ())
    raise typer.Exit(not corpus_report.show_alignment(plan, run_alignment(plan, jobs), everything))


@app.command()
def check(
    corpus: Corpus,
    contrasts: Annotated[Path | None, typer.Option(help="A YAML file of further contrasts to count.")] = None,
    everything: Everything = False,
) -> None:
    """Count minutes, speakers, phones and examples, and name what is unknown, missing or mismatched."""
    from phonoscope.contrasts import load_contrasts
    from phonoscope.training.corpora.check import check_corpus

    from .display import corpus_report

    counted = load_contrasts(contrasts)
    findings = check_corpus(corpus)
    corpus_report.show_findings(findings, counted, everything)
    raise typer.Exit(not findings.is_sound)
