"""The phones that a transcription may use, as users give them."""

import os
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import regex

from ..errors import LabelError
from ..files import read_text
from ..phonology import is_silence, parse_phone

MAX_PHONES = 500  # The largest languages have about 160.
MAX_BYTES = 1 << 20
# Comments, and the tilde of variants as in r~ɾ. One after a letter may be meant as nasality, and so stays.
_IGNORED = regex.compile(r"(?:^|\s)#.*|~(?=\p{L})|(?<!\S)~")
# What stands between phones: spaces, list punctuation, and the brackets of /p/, [p] and (p).
_SYMBOL = regex.compile(r"""[^\s,;|/\[\](){}<>⟨⟩"“”\ufeff\u200b]+""")
# Published inventories list tones, stress and length beside the phones.
_PROSODY = regex.compile(r"[ˈˌː˥-˩↓↑↗↘◌\p{M}-]+")
_FILE_SUFFIX = regex.compile(r"\.[A-Za-z]{2,8}\Z")

Inventory = str | os.PathLike[str] | Iterable[str]


def read_inventory(inventory: Inventory) -> tuple[str, ...]:
    """The distinct labels in a text, a list or a file. A string is a path if there is such a file."""
    if isinstance(inventory, os.PathLike) or (isinstance(inventory, str) and os.path.isfile(inventory)):  # noqa: PTH113
        return _labels(read_text(inventory, MAX_BYTES, LabelError), str(inventory))
    if not isinstance(inventory, str):
        # A set has no order of its own, and the order settles ties.
        listed = sorted(inventory) if isinstance(inventory, set | frozenset) else inventory
        return _labels("\n".join(map(str, listed)), "the inventory")
    if _FILE_SUFFIX.search(inventory):
        raise LabelError(f"{Path(inventory)}: no such file")
    return _labels(inventory, "the inventory")


def _labels(text: str, source: str) -> tuple[str, ...]:
    if len(text) > MAX_BYTES:
        raise LabelError(f"{source}: is larger than the limit of {MAX_BYTES >> 20} MB")
    symbols = dict.fromkeys(_SYMBOL.findall(_IGNORED.sub(" ", text)))
    if len(symbols) > MAX_PHONES:
        raise LabelError(f"{source}: has {len(symbols)} different symbols, and the limit is {MAX_PHONES}")
    labels: dict[str, str] = {}
    for symbol in symbols:
        label = symbol[1:-1] if len(symbol) > 2 and symbol[0] == symbol[-1] == "'" else symbol
        if is_silence(label) or label == "spn" or _PROSODY.fullmatch(label):
            continue
        try:
            labels.setdefault(parse_phone(label).ipa, unicodedata.normalize("NFC", label))
        except LabelError as error:
            raise LabelError(f"{source}: {error}; list only phones, with spaces between them") from None
    if not labels:
        raise LabelError(f"{source}: has no phones")
    return tuple(labels.values())
