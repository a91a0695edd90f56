import base64
import csv
from xml.etree import ElementTree

import yaml
from bs4 import BeautifulSoup
from contrast_corpus import QUICK, write_corpus
from typer.testing import CliRunner

from phonoscope.cli.main import app

ODD_NAME = "=<b>$x^$[red]"


def run(corpus, out, settings, *options):
    config = out.with_suffix(".yaml")
    config.write_text(settings, encoding="utf-8")
    arguments = ["evaluate", "contrasts", corpus, "--out", out, "--config", config, "--jobs", 1, *options]
    result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    with (out / "results.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return result.stdout, rows, BeautifulSoup((out / "report.html").read_bytes(), "html.parser")


def test_the_grid_and_its_report(tmp_path):
    corpus = write_corpus(tmp_path / "corpus")
    settings = yaml.safe_dump(QUICK | {"define": {ODD_NAME: {"positive": "s", "negative": "a"}}})
    output, rows, page = run(corpus, tmp_path / "out", settings, "--contrast", f"close,retroflex,{ODD_NAME}")

    assert len(rows) == 3 * 9 + 6  # retroflex has families too
    cell = next(row for row in rows if (row["contrast"], row["train"], row["test"]) == ("close", "kn", "ta"))
    assert (cell["model"], cell["published_aoc"]) == ("dnn", "7.200")
    assert 1 < float(cell["aoc"]) < 30
    assert all(not row["aoc"] and "0 positive" in row["why_empty"] for row in rows[9:18])
    assert rows[-1]["contrast"] == f"'{ODD_NAME}"
    assert output.index(ODD_NAME) < output.index("close") < output.index("retroflex")

    assert ODD_NAME in [heading.text for heading in page.select("h2")]
    assert all(link["href"].startswith("#") for link in page.select("[href]"))
    figures = {
        figure.a["download"]: base64.b64decode(figure.img["src"].removeprefix("data:image/svg+xml;base64,"))
        for figure in page.select("figure")
    }
    assert {"ranking-languages.svg", "published.svg", "close-languages.svg", "close-roc.svg"} <= set(figures)
    assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in figures.values())
    # Matplotlib names each text in a comment.
    for text in "Dravidian", "(7.2)", "†":
        assert text in figures["close-languages.svg"].decode()
    confused = next(table for table in page.select("table:has(caption)") if "confused" in table.caption.text)
    assert [cell.text for cell in confused.select("td")[1:4]] == ["i", "a", "120 / 120"]

    assert run(corpus, tmp_path / "again", page.pre.text)[1] == rows


def test_one_held_out_language_has_a_row_for_each_contrast(tmp_path):
    settings = yaml.safe_dump(QUICK | {"contrasts": []})
    output, rows, _ = run(write_corpus(tmp_path / "corpus"), tmp_path / "out", settings, "--hold-out", "hi")
    assert [(row["train"], row["test"]) for row in rows] == [("rest", "hi")] * 8
    assert {row["contrast"] for row in rows if row["aoc"]} == {"close", "high_specified"}
    assert "Empty cells: 6 of 8" in output
