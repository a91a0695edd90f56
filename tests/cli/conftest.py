import subprocess
import sys

import pytest

from phonoscope.cli.main import main


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """Runs `phonoscope` in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, terminal=False):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "argv", ["phonoscope", *map(str, arguments)])
            patch.setattr(sys.stdout, "isatty", lambda: terminal)
            patch.setenv("NO_COLOR", "1")
            main()
        out, err = capfd.readouterr()
        code = ending.value.code
        status, err = (1, err + code) if isinstance(code, str) else (code or 0, err)
        return subprocess.CompletedProcess(arguments, status, out, err)

    return run
