"""The folder that a study writes its tables and its report to."""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from phonoscope.errors import OutputError
from phonoscope.results import LEDGER_NAME, Results

REPORT = "report.html"

# Version 0.1 kept no ledger, so its files are known by their shape, which a spreadsheet or a browser changes.
_ROWS = r",format_version\n(?:[^\r\n]*,1\n)++"
_PAGE = r'(?s)<!doctype html>\n<html lang="en">\n<head>\n.*?<title>%s</title>.*</html>'
_FIRST_SHAPES = {
    "evaluate contrasts": [
        r"contrast,model,train,test,aoc,aoc_low,aoc_high,published_aoc(?:,\w+){14}" + _ROWS,
        _PAGE % "Which contrasts hold across languages",
    ],
    "evaluate formants": [
        r"language,task,model,features,classes,(?:tracker(?:,\w+)+|true,predicted,count)" + _ROWS,
        r"language,speaker,sentence,file,start,end,vowel,label(?:,f\w+){24}" + _ROWS,
        _PAGE % "What a vowel&#39;s formants say about the next consonant",
    ],
}


class Destination:
    """Refuses, before the work, a folder that can't be made or that holds others' files under these names."""

    def __init__(self, folder: Path, names: Iterable[str], results: Results) -> None:
        existing = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
        if not existing.is_dir():
            raise OutputError(f"{existing}: is not a folder")
        self._folder, self._results = folder, results
        self._has_ledger = (folder / LEDGER_NAME).exists()
        for name in names:
            self._guard(folder / name).check(folder / name)

    def write(self, name: str) -> AbstractContextManager[IO[Any]]:
        return self._guard(self._folder / name).write(self._folder / name)

    def _guard(self, path: Path) -> Results:
        if not self._has_ledger and path.is_file():
            content = path.read_bytes()
            if any(re.fullmatch(shape.encode(), content) for shape in _FIRST_SHAPES[self._results.command]):
                return replace(self._results, overwrite=True)
        return self._results
