"""Audio past the length that a header claims, as a recorder leaves it when it crashes between two updates."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import av

_PACKET_BLOCKS = 4096
_CHUNK_HEAD_BYTES = 8
_MAX_PADDING_BYTES = 7  # Wave64's; other formats pad by one
_TAGS = re.compile(rb"LIST|[iI][dD]3|TAG|APETAGEX|JUNK|cue |bext|iXML|_PMX|list|junk|levl|summ")
_CHUNK_NAME = re.compile(rb"[\w(][ -~]{3}")


def with_unclaimed_audio(packets: Iterable[av.Packet], path: Path, block_bytes: int) -> Iterator[av.Packet]:
    """The packets, and then the rest of the file as further ones, unless that is tags."""
    last = None
    for packet in packets:
        if packet.size:  # The empty one at the end would close the decoder.
            yield (last := packet)
    if last is None or last.pos is None or block_bytes <= 0 or not path.is_file():
        return
    end = last.pos + last.size
    if (remaining := path.stat().st_size - end) <= _CHUNK_HEAD_BYTES:
        return
    with path.open("rb") as file:
        file.seek(end)
        if _starts_a_chunk(file.read(_MAX_PADDING_BYTES + _CHUNK_HEAD_BYTES), remaining):
            return
        file.seek(end - last.size % block_bytes)
        while data := file.read(_PACKET_BLOCKS * block_bytes):
            yield av.Packet(data)


def _starts_a_chunk(head: bytes, remaining: int) -> bool:
    for at in 0, 1, len(head) - len(head.lstrip(b"\0")):
        size = min(int.from_bytes(head[at + 4 : at + 8], order) for order in ("little", "big"))
        if _TAGS.match(head, at) or (_CHUNK_NAME.match(head, at) and size <= remaining):
            return True
    return False
