"""A corpus: a folder of recordings with TextGrids beside them, laid out by language or listed in an index."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from phonoscope.errors import CorpusError
from phonoscope.files import find_files
from phonoscope.formats.audio import AUDIO_SUFFIXES
from phonoscope.formats.tables import read_table
from phonoscope.formats.textgrids import ALIGNED_MARK

INDEX_NAME = "index.tsv"
INDEX_VERSION = 1
UNKNOWN_LANGUAGE = "und"  # ISO 639's code for it
_GRID_SUFFIX = ".textgrid"
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_][A-Za-z]{2,4})?")
_SEXES = {"f": "f", "female": "f", "woman": "f", "female_feminine": "f"}
_SEXES |= {"m": "m", "male": "m", "man": "m", "male_masculine": "m"}


@dataclass(frozen=True, slots=True)
class Recording:
    audio: Path
    grid: Path
    language: str
    speaker: str  # "LANGUAGE/NAME", so unique across languages
    sex: str  # "f", "m" or ""
    sentence: str  # the text without case or punctuation, else the file's name
    source: str
    text: str = ""  # as the index has it
    is_language_indexed: bool = False  # else it is a guess from folders' names


@dataclass(frozen=True, slots=True)
class Problem:
    path: Path
    cause: str


@dataclass(frozen=True, slots=True)
class Survey:
    """All that a corpus folder holds."""

    recordings: list[Recording]
    unaligned: list[Recording]  # audio with no TextGrid; `grid` is where one belongs
    problems: list[Problem]  # every other file that is missing, unmatched or left out


def read_corpus(folder: str | os.PathLike[str]) -> list[Recording]:
    """The recordings that have a TextGrid, of which there must be some."""
    survey = survey_corpus(folder)
    if survey.recordings:
        return survey.recordings
    if survey.unaligned:
        raise CorpusError(f"{folder}: no recording has a TextGrid; `phonoscope corpus align` makes them")
    example = "".join(f" ({problem.path}: {problem.cause})" for problem in survey.problems[:1])
    raise CorpusError(f"{folder}: holds no recordings{example}")


def survey_corpus(folder: str | os.PathLike[str]) -> Survey:
    """Pairs audio with TextGrids, by name. No file but the index is opened, and none outside the folder."""
    folder = Path(folder)
    if not folder.is_dir():
        raise CorpusError(f"{folder}: is not a folder")
    survey = Survey([], [], [])
    audio: dict[str, Path] = {}
    grids: dict[str, Path] = {}
    for path in find_files(folder, AUDIO_SUFFIXES | {_GRID_SUFFIX}):
        if not is_file_inside(path, folder):
            survey.problems.append(Problem(path, "is not a file inside the corpus folder"))
        elif path.suffix.lower() == _GRID_SUFFIX:
            grids[_stem(_key(path, folder))] = path
        else:
            audio[_key(path, folder)] = path

    with_audio = {_stem(key) for key in audio}
    for stem in with_audio:
        if stem + ALIGNED_MARK in grids and stem + ALIGNED_MARK not in with_audio:
            grids[stem] = grids.pop(stem + ALIGNED_MARK)

    if (folder / INDEX_NAME).exists():
        rows = _indexed_rows(folder, audio, survey.problems)
    else:
        rows = {key: {} for key in audio}
    taken: dict[str, Path] = {}
    spellings: dict[str, str] = {}  # "KN" and "kn" are one language
    for (key, row), (language, speaker) in zip(
        rows.items(), _places(folder.resolve().name, rows), strict=True
    ):
        stem = _stem(key)
        if stem in taken:
            survey.problems.append(Problem(audio[key], f"would share a TextGrid with {taken[stem].name}"))
            continue
        taken[stem] = audio[key]
        language = row.get("language") or language
        language = spellings.setdefault(language.casefold(), language)
        text = row.get("text", "")
        recording = Recording(
            audio=audio[key],
            grid=grids.get(stem) or audio[key].with_suffix(".TextGrid"),
            language=language,
            speaker=f"{language}/{row.get('speaker') or speaker}",
            sex=_SEXES.get(row.get("sex", "").lower(), ""),
            sentence=normalise_sentence(text) or audio[key].stem,
            source=row.get("source", ""),
            text=text,
            is_language_indexed=bool(row.get("language")),
        )
        (survey.recordings if stem in grids else survey.unaligned).append(recording)
    survey.problems.extend(
        Problem(path, "has no audio") for stem, path in grids.items() if stem not in with_audio
    )
    return survey


def normalise_sentence(text: str) -> str:
    """The same for two readings of one sentence, whatever their case, punctuation and spacing."""
    kept = (
        " " if category[0] == "P" else character
        for character in unicodedata.normalize("NFC", text.casefold())
        if (category := unicodedata.category(character)) != "Cf"
    )
    return " ".join("".join(kept).split())


def _places(folder_name: str, keys: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each recording's language and speaker, as far as the folders tell them."""
    paths = [key.split("/")[:-1] for key in keys]
    are_codes = all(parents and _LANGUAGE_CODE.fullmatch(parents[0]) for parents in paths)
    have_speakers = all(len(parents) > 1 for parents in paths)
    is_code = _LANGUAGE_CODE.fullmatch(folder_name) is not None
    for parents in paths:
        if (are_codes and have_speakers) or (not is_code and (are_codes or len(parents) > 1)):
            yield parents[0], parents[:2][-1]
        else:
            yield folder_name if is_code else UNKNOWN_LANGUAGE, parents[0] if parents else folder_name


def _indexed_rows(folder: Path, audio: dict[str, Path], problems: list[Problem]) -> dict[str, dict[str, str]]:
    """The index's rows by their audio's key. Names are only looked up among the files found in the folder."""
    index = folder / INDEX_NAME
    if not is_file_inside(index, folder):
        raise CorpusError(f"{index}: is not a file inside the corpus folder")
    by_stem = defaultdict(list)
    for key in audio:
        by_stem[_stem(key)].append(key)
    rows: dict[str, dict[str, str]] = {}
    for row in read_table(index, required=["file"]):
        if (version := row.get("format_version") or "1") != str(INDEX_VERSION):
            raise CorpusError(
                f"{index}: has format version {version!r}, not {INDEX_VERSION}: upgrade Phonoscope"
            )
        name = PurePosixPath(unicodedata.normalize("NFC", row["file"]).replace("\\", "/"))
        key = str(name) if str(name) in audio else next(iter(by_stem.get(str(name), [])), "")
        if ".." in name.parts or PureWindowsPath(name).anchor:
            problems.append(
                Problem(index, f"names {row['file']!r}, which is not a path within the corpus folder")
            )
        elif not key:
            problems.append(Problem(folder / name, f"is in {INDEX_NAME}, but there is no such recording"))
        elif key in rows:
            problems.append(Problem(audio[key], f"is in {INDEX_NAME} twice"))
        else:
            rows[key] = row
    problems.extend(
        Problem(path, f"is not in {INDEX_NAME}") for key, path in audio.items() if key not in rows
    )
    return rows


def is_file_inside(path: Path, folder: Path) -> bool:
    return path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(folder.resolve()))


def _key(path: Path, folder: Path) -> str:
    """In NFC, since macOS stores names decomposed and an index has them as typed."""
    return unicodedata.normalize("NFC", "/".join(path.parts[len(folder.parts) :]))


def _stem(key: str) -> str:
    return key.rpartition(".")[0]
