"""Downloading OpenSLR corpora and their lexicons into a corpus folder."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from phonoscope.errors import CorpusError
from phonoscope.files import read_text
from phonoscope.text.lexicon import LEXICON_NAME, Lexicon

from .archives import DamagedArchiveError, read_members
from .builder import CorpusBuilder
from .download import download, remote_bytes
from .recipes import (
    CORPUS_LICENCE,
    CREDIT,
    LEXICON_LICENCE,
    Archive,
    Recipe,
    language_of,
)

DOWNLOADS = ".downloads"  # Hidden, so that a corpus's readers pass it by.

_TRANSCRIPTS_NAME = "line_index.tsv"
_PROMPTS_NAME = "prompts.tsv"
_AUDIO_NAME = re.compile(r"(?P<id>(?P<speaker>[a-z]+_\w+)_\d+)\.wav", re.ASCII)  # knf_01234_00012345678.wav
_FESTIVAL_LINE = re.compile(r'\(\s*(\S+)\s+"(.*)"\s*\)')
# Google's texts tell homographs apart with a label, as in teng_prep. The lexicons do list t_letter.
# Telugu's end in a backslash and an n.
_UNSAID = re.compile(r"(?<=\S)_(?!letter)[a-z-]+|\\n")


@dataclass(frozen=True)
class Item:
    """One download: an archive, or else the language's lexicon or prompts."""

    name: str
    recipe: Recipe
    archive: Archive | None
    url: str
    size_bytes: int | None

    @property
    def source(self) -> str:
        return f"openslr-{self.recipe.resource}"

    @property
    def licence(self) -> str:
        return LEXICON_LICENCE if self.url.endswith(LEXICON_NAME) else CORPUS_LICENCE


class Fetcher:
    """`mirror` holds OpenSLR's `resources/NUMBER/FILE`, and `lexicon_mirror` `LANGUAGE/data/lexicon.tsv`."""

    def __init__(self, folder: Path, mirror: str, lexicon_mirror: str, checksums: bool = True) -> None:
        self._corpus = CorpusBuilder(folder)
        self._mirror, self._lexicon_mirror = mirror.rstrip("/"), lexicon_mirror.rstrip("/")
        self._checksums = checksums

    def plan(self, recipes: Mapping[str, Recipe]) -> list[Item]:
        """What is still to be fetched. Writes nothing, and asks the server only for sizes."""
        items = []
        for name, recipe in recipes.items():
            language = language_of(name)
            if recipe.lexicon and not (self._corpus.folder / language / LEXICON_NAME).exists():
                url = f"{self._lexicon_mirror}/{language}/data/lexicon.tsv"
                items.append(Item(name, recipe, None, url, remote_bytes(url)))
            for archive in recipe.archives:
                if not self._is_unpacked(archive):
                    url = f"{self._mirror}/resources/{recipe.resource}/{archive.name}"
                    items.append(Item(name, recipe, archive, url, archive.size_bytes or remote_bytes(url)))
            if recipe.prompts and not (self._corpus.folder / language / _PROMPTS_NAME).exists():
                url = f"{self._lexicon_mirror}/{language}/data/{_PROMPTS_NAME}"
                with suppress(CorpusError):  # A mirror may hold only lexicons. Missing texts are counted.
                    items.append(Item(name, recipe, None, url, remote_bytes(url)))
        return items

    def free_bytes(self) -> int:
        folder = self._corpus.folder.absolute()
        return shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free

    def fetch(self, item: Item) -> str:
        """Downloads one item, adds it to the corpus, and says what was added."""
        downloads = self._corpus.folder / DOWNLOADS / item.name
        with self._corpus.lock(item.name):  # Two runs would write to the same partial download.
            if item.archive is None:
                return self._fetch_table(item, downloads)
            if self._is_unpacked(item.archive):
                return f"{item.archive.name}: fetched by another run"
            return self._fetch_archive(item, item.archive, downloads)

    def _fetch_table(self, item: Item, downloads: Path) -> str:
        """No checksum is published, so reading it is the check."""
        language = language_of(item.name)
        table = download(item.url, downloads)
        content, name, gain = table.read_bytes(), f"{language}/{table.name}", ""
        try:
            if table.name == LEXICON_NAME:
                Lexicon(table, language)
            else:
                count = self._corpus.add_texts(item.source, dict(_read_transcripts(table)))
                gain = f": texts for {count:,} more recordings"
        finally:
            table.unlink()
        self._corpus.add_file(name, content)
        return name + gain

    def _fetch_archive(self, item: Item, listed: Archive, downloads: Path) -> str:
        language = language_of(item.name)
        transcripts = downloads / _TRANSCRIPTS_NAME
        if listed.transcripts:
            transcripts = download(f"{item.url.rpartition('/')[0]}/{listed.transcripts}", downloads)
        archive = download(item.url, downloads, sha256=listed.sha256 if self._checksums else None)
        try:
            rows = self._unpack(archive, transcripts, language)
        except DamagedArchiveError as error:
            archive.unlink()
            raise CorpusError(f"{error}. Run the command again to download it anew") from error
        source, page = item.source, f"https://www.openslr.org/{item.recipe.resource}/"
        credit = f"{item.recipe.title}, {page}, {CREDIT}, {CORPUS_LICENCE}\n"
        self._corpus.add_file(f"{language}/{source}.licence", credit.encode())
        self._corpus.add_rows(
            row | {"sex": listed.sex, "source": source, "archive": archive.name} for row in rows
        )
        archive.unlink()
        transcripts.unlink()
        without_text = sum(not row["text"] for row in rows)
        return f"{archive.name}: {len(rows):,} recordings" + f", {without_text:,} with no text" * bool(
            without_text
        )

    def _unpack(self, archive: Path, transcripts: Path, language: str) -> list[dict[str, str]]:
        rows = {}
        for name, content in read_members(archive):
            if name == transcripts.name:
                transcripts.write_bytes(content)
            elif audio := _AUDIO_NAME.fullmatch(name):
                file = f"{language}/{audio['speaker']}/{name}"
                self._corpus.add_file(file, content)
                rows[audio["id"]] = {"file": file, "language": language, "speaker": audio["speaker"]}
        texts = dict(_read_transcripts(transcripts)) if transcripts.exists() else {}
        if not rows.keys() & texts.keys():
            transcripts.unlink(missing_ok=True)
            raise CorpusError(f"{archive}: holds no recordings that {transcripts.name} has a text for")
        return [row | {"text": texts.get(key, "")} for key, row in sorted(rows.items())]

    def _is_unpacked(self, archive: Archive) -> bool:
        files = [row["file"] for row in self._corpus.rows() if row.get("archive") == archive.name]
        return bool(files) and all((self._corpus.folder / file).exists() for file in files)


def _read_transcripts(path: Path) -> Iterator[tuple[str, str]]:
    """Lines are `ID<tab>TEXT`, some with an empty or extra column between, or Festival's `( ID "TEXT" )`."""
    for line in read_text(path, fault=CorpusError).split("\n"):
        festival = _FESTIVAL_LINE.fullmatch(line.strip())
        key, *texts = festival.groups() if festival else line.strip().split("\t")
        if texts:
            yield key.strip().removesuffix(".wav"), " ".join(_UNSAID.sub(" ", texts[-1]).split())
