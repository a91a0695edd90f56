import os
import subprocess
import sys
from importlib.metadata import version

import pytest

COMMAND = [sys.executable, "-m", "phonoscope.cli"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_version():
    assert (
        subprocess.check_output([*COMMAND, "--version"], text=True) == f"phonoscope {version('phonoscope')}\n"
    )


@posix_only
@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["detect", "--sample", "--end", 0.05]])
def test_a_closed_standard_output_gets_one_line(arguments):
    result = redirected(">&-", *arguments)
    assert (result.returncode, result.stderr) == (1, "phonoscope: standard output is closed\n")


@posix_only
def test_a_result_in_a_file_needs_no_standard_stream(tmp_path):
    assert redirected("<&- >&- 2>&-", "detect", "--sample", "--out", tmp_path / "a.csv").returncode == 0
    assert (tmp_path / "a.csv").read_text().startswith("time,")
