"""`phonoscope evaluate`."""

import typer

from .lazy import lazy_group

app = typer.Typer(
    cls=lazy_group({"contrasts": "evaluate_contrasts", "formants": "evaluate_formants"}),
    add_completion=False,
    no_args_is_help=True,
)


@app.callback()
def evaluate() -> None:
    """Run an experiment on a corpus and write a report."""
