import io
import sys

from phonoscope.progress import printable, track


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_a_bar_with_the_text_as_it_is(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert list(track("abc", "[bold]name")) == ["a", "b", "c"]
    assert "[bold]name" in terminal.getvalue()
    assert "100%" in terminal.getvalue()


def test_a_log_gets_no_bar(capsys):
    assert list(track("abc", "name")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_control_characters_are_shown_and_not_obeyed():
    assert printable("ക്\u200d a\x1b[2J\n\udcff") == "ക്\u200d a\\x1b[2J\\n\\udcff"
