"""An assessment for a terminal: a line for each word, and advice under those that need it."""

import math

from rich.console import Console
from rich.table import Table
from rich.text import Text

from phonoscope.assessing import Assessment
from phonoscope.progress import printable

JSON_VERSION = 1


def print_assessment(result: Assessment) -> None:
    table = Table("word", "score", "phones", "to work on", box=None, pad_edge=False, header_style="dim")
    table.columns[1].justify = "right"
    for column in table.columns:
        column.overflow = "fold"
    for word in result.words:
        if math.isnan(word.score):
            table.add_row(Text(printable(word.label)), "", "", "no known pronunciation")
            continue
        phones = Text(" ").join(
            Text(printable(each.label), "bold red" if each.note else "") for each in word.phones
        )
        notes = "\n".join(printable(f"{each.label} {each.note}") for each in word.phones if each.note)
        table.add_row(Text(printable(word.label)), f"{word.score:.2f}", phones, Text(notes))
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)
    for each in result.doubtful:
        console.print(Text(f"{each.start:.2f}–{each.end:.2f} s: {printable(each.label)}", "yellow"))
    if not math.isnan(result.score):
        count = sum(bool(each.note) and not math.isnan(each.score) for each in result.phones)
        console.print(
            f"\n[bold]Score {result.score:.2f}[/], with a note on {count} of {len(result.phones)} phones"
        )
