"""A whole recording through the transcriber."""

from .bundle import Model, load_bundle
from .detection import Audio, speech_blocks
from .frames import HeardPhone
from .transcription.inventory import Inventory
from .transcription.transcriber import Transcriber


def transcribe(
    audio: Audio,
    sample_rate: int | None = None,
    *,
    inventory: Inventory | None = None,
    model: Model = "live",
    channel: int | None = None,
) -> list[HeardPhone]:
    """The phones of a file, or of samples at `sample_rate`. The options are those of `Stream`."""
    transcriber = Transcriber(load_bundle(model), inventory)
    blocks = speech_blocks(audio, sample_rate, channel)
    return [phone for block in blocks for phone in transcriber.push(block)] + transcriber.finish()
