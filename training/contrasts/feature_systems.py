"""Contrasts from the feature tables of PHOIBLE and PanPhon: phones with + against phones with −."""

import re
import unicodedata
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path

from phonoscope.errors import CorpusError
from phonoscope.formats.tables import read_table
from phonoscope.phonology import parse_phone

from ..corpora.download import download

PHOIBLE_URL = (
    "https://raw.githubusercontent.com/phoible/dev/0ec7201d1bbcac64facb2546a6291d5ecee423d8"
    "/raw-data/FEATURES/phoible-segments-features.tsv"
)


class FeatureTable:
    def __init__(self, path: Path, segment_column: str) -> None:
        rows = read_table(path, required=[segment_column, "long"])
        if not rows:
            raise CorpusError(f"{path}: lists no segments")
        self.features = [name for name in rows[0] if any(row[name] in ("+", "-", "0") for row in rows)]
        # Of two spellings of one phone, the first counts.
        self._segments = {_plain(row[segment_column]): row for row in reversed(rows)}

    @classmethod
    def load(cls, system: str, phoible: str | None) -> "FeatureTable":
        if system == "panphon":
            # Its table alone: importing the package takes seconds.
            return cls(Path(str(distribution("panphon").locate_file("panphon/data/ipa_all.csv"))), "ipa")
        try:
            path = Path(phoible) if phoible else download(PHOIBLE_URL)
        except CorpusError as error:
            raise CorpusError(f"{error}; or give the path of a copy with --phoible") from error
        return cls(path / PHOIBLE_URL.rpartition("/")[2] if path.is_dir() else path, "segment")

    def values(self, label: str) -> dict[str, str] | None:
        """The label's row. The tables lack many long phones, and some breathy ones."""
        ipa = _plain(parse_phone(label).ipa)
        for length, spelling in ({}, ipa), ({"long": "+"}, ipa.replace("ː", "")):
            if row := self._segments.get(spelling) or self._segments.get(spelling.replace("ʱ", "ʰ")):
                return row | length
        return None

    def classes(self, feature: str, labels: Iterable[str]) -> dict[str, bool]:
        """Phones to which the feature doesn't apply (0), or within which it changes (+,-), are in neither."""
        values = {label: (self.values(label) or {}).get(feature) for label in labels}
        return {label: value == "+" for label, value in values.items() if value in ("+", "-")}


def _plain(ipa: str) -> str:
    """With no tie bar, and with breathy voice, however it is marked, as a final ʱ."""
    ipa = unicodedata.normalize("NFD", ipa)
    return re.sub("[\u0361\u035c\u0324ʱ]", "", ipa) + "ʱ" * bool(re.search("[\u0324ʱ]", ipa))
