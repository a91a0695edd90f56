"""The manual's examples run; commands that need a user's own files are at least parsed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from phonoscope.cli.main import app
from phonoscope.training.bundle.config import TrainingConfig, load_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=PAGES):
    pattern = re.compile(f"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for page in pages for block in pattern.findall(page.read_text(encoding="utf-8"))]


LINES = [
    shlex.split(line.removeprefix("uv run "), comments=True)
    for block in blocks("sh")
    for line in block.splitlines()
]
COMMANDS = [
    words[1 : words.index(">") if ">" in words else None] for words in LINES if words[:1] == ["phonoscope"]
]


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.strip().splitlines()[-1][:40])
def test_python_examples_run(code):
    names = {}
    exec(code, names)
    assert len(names) > 1


@pytest.mark.parametrize("words", [words for words in COMMANDS if "--sample" in words], ids=" ".join)
def test_commands_on_the_sample_run(words, tmp_path, monkeypatch):
    if "en" in words and not shutil.which("espeak-ng"):
        pytest.skip("English spelling needs eSpeak NG")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0
    assert result.stdout or list(tmp_path.rglob("*.csv"))


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_commands_and_their_options_exist(words):
    command, rest = get_command(app), list(words)
    while hasattr(command, "list_commands"):
        command = command.get_command(None, rest.pop(0))
    options = {name for parameter in command.params for name in parameter.opts + parameter.secondary_opts}
    assert {word for word in rest if word.startswith("--")} <= options


def test_the_training_page_shows_the_defaults(tmp_path):
    own_contrasts, defaults = blocks("yaml", [ROOT / "docs" / "training.md"])
    (tmp_path / "config.yaml").write_text(defaults, encoding="utf-8")
    assert load_config(tmp_path / "config.yaml") == TrainingConfig()
    (tmp_path / "config.yaml").write_text(own_contrasts, encoding="utf-8")
    assert list(load_config(tmp_path / "config.yaml").defined_contrasts()) == ["trill", "aspirated_stop"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
