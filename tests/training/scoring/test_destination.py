import shutil

import pytest
import yaml
from contrast_corpus import QUICK
from typer.testing import CliRunner
from vowel_corpus import write_corpus

from phonoscope.cli.main import app
from phonoscope.errors import OutputError
from phonoscope.results import LEDGER_NAME


@pytest.fixture(params=["contrasts", "formants"])
def evaluate(request, tones, tmp_path):
    if request.param == "contrasts":
        (tmp_path / "quick.yaml").write_text(yaml.safe_dump(QUICK))
        arguments = [tones, "--config", tmp_path / "quick.yaml", "--hold-out", "hi"]
    else:
        arguments = [write_corpus(tmp_path / "corpus", "kn")]

    def run(out, *options):
        command = ["evaluate", request.param, *arguments, "--jobs", 1, "--out", out, *options]
        assert CliRunner().invoke(app, [*map(str, command)], catch_exceptions=False).exit_code == 0

    return run


def test_only_a_studys_own_files_are_replaced(evaluate, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "results.csv").write_text("mine\n")
    with pytest.raises(OutputError, match=r"results\.csv: is your own"):
        evaluate(out)
    assert [path.read_text() for path in out.iterdir()] == ["mine\n"]

    evaluate(out, "--overwrite")
    evaluate(out)
    for path in out.glob("[a-z]*.*"):
        content = path.read_bytes()
        path.write_bytes(content.replace(b"0", b"9"))
        with pytest.raises(OutputError, match=f"{path.name}: is your own, or edited"):
            evaluate(out)
        path.write_bytes(content)

    # As version 0.1 left them, and then as a spreadsheet saves one.
    first = shutil.copytree(out, tmp_path / "first", ignore=shutil.ignore_patterns(LEDGER_NAME))
    table = (first / "results.csv").read_bytes()
    (first / "results.csv").write_bytes(table.replace(b"\n", b"\r\n"))
    with pytest.raises(OutputError, match="is your own"):
        evaluate(first)
    (first / "results.csv").write_bytes(table)
    evaluate(first)
    assert (first / LEDGER_NAME).exists()
