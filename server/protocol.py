"""What a client may say, and how the server's messages are written. docs/protocol.md is the reference."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl

import msgspec

from phonoscope.errors import PhonoscopeError
from phonoscope.formats.export import json_rows
from phonoscope.formats.json_events import forecast_json, phone_json
from phonoscope.frames import Frames
from phonoscope.front_end.resampling import MAX_SAMPLE_RATE, MIN_SAMPLE_RATE

VERSION = 1
MAX_MESSAGE_BYTES = 16 << 20
MAX_TEXT_CHARACTERS = 64 << 10
# Results that a client has not yet read: about three minutes of rows. Past it, its audio waits.
MAX_BACKLOG_BYTES = 4 << 20
MAX_ERROR_CHARACTERS = 1000

Encoding = Literal["s16le", "f32le"]


class ProtocolError(PhonoscopeError):
    """A client that breaks the protocol or passes a limit."""


class StreamRequest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The query of `/stream`, without its token."""

    sample_rate: Annotated[int, msgspec.Meta(ge=MIN_SAMPLE_RATE, le=MAX_SAMPLE_RATE)]
    encoding: Encoding = "s16le"
    channels: int = 1
    channel: int | None = None
    columns: str | None = None
    phones: bool = False
    languages: bool = False


class End(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    type: Literal["end"]
    ipa: str | None = None
    text: str | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        if self.ipa is not None and self.text is not None:
            raise ProtocolError("`end` takes `ipa` or `text`, not both")
        if self.text is not None and not self.language:
            raise ProtocolError('`text` needs its `language`, such as "en"')


def query_of(target: str) -> dict[str, str]:
    """The parameters in a request's target. A `+` is itself, since tokens are often Base64."""
    return dict(parse_qsl(target.partition("?")[2].replace("+", "%2B"), keep_blank_values=True))


def parse_request(target: str) -> StreamRequest:
    query = query_of(target)
    query.pop("token", None)
    known = StreamRequest.__struct_fields__
    if unknown := query.keys() - set(known):
        raise ProtocolError(
            f"unknown parameter {min(unknown)!r}: the address takes {', '.join(known)} and token"
        )
    try:
        return msgspec.convert(query, StreamRequest, strict=False)
    except msgspec.ValidationError as error:
        example = "/stream?sample_rate=48000&encoding=s16le (or f32le)&channels=1"
        raise ProtocolError(f"the address must be like {example}: {error}") from error


def parse_end(text: str) -> End:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise ProtocolError(
            f"a text message may have {MAX_TEXT_CHARACTERS} characters: audio goes in binary messages"
        )
    try:
        return msgspec.json.decode(text, type=End)
    except msgspec.DecodeError as error:
        raise ProtocolError(
            f'audio goes in binary messages, and the only text message is {{"type": "end"}}: {error}'
        ) from error


def message(kind: str, **fields: Any) -> bytes:
    return msgspec.json.encode({"type": kind, **fields})


def error_message(cause: str) -> bytes:
    return message("error", message=cause[:MAX_ERROR_CHARACTERS])


def result_messages(frames: Frames) -> Iterable[bytes]:
    """Forecasts go first: they are about later audio than the rows beside them, and can't wait."""
    for forecast in frames.forecasts:
        yield forecast_json(forecast)
    if len(frames):
        yield b'{"type":"frames","rows":%b}' % json_rows(frames.table, frames.columns)
    yield from map(phone_json, frames.phones)
