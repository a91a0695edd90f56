"""The `live:` section of a training configuration."""

from typing import Annotated

import msgspec

from ..data.augmentation import Augmentation, Share

Size = Annotated[int, msgspec.Meta(ge=16, le=2048, multiple_of=16)]


Dilations = Annotated[tuple[Annotated[int, msgspec.Meta(ge=1, le=64)], ...], msgspec.Meta(max_length=32)]


class LiveSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    steps: Annotated[int, msgspec.Meta(ge=0)] = 0  # With 0, as many as suit the size of the corpus.
    teacher: str | None = None  # Whisper or wav2vec 2.0 base: a name on huggingface.co, or a folder.
    realign: bool = False  # Has the teacher move the labels' boundaries, which suits automatic ones.
    batch_frames: Annotated[int, msgspec.Meta(ge=256, le=1 << 18)] = 4096
    learning_rate: Annotated[float, msgspec.Meta(gt=0)] = 0.002
    weight_decay: Annotated[float, msgspec.Meta(ge=0)] = 0.1
    dropout: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.03
    channels: Size = 192
    head_channels: Size = 256
    # With the first layer's width of 4, these make a window of 40 frames.
    dilations: Annotated[Dilations, msgspec.Meta(min_length=1)] = (1, 2, 4, 8, 3)
    # The further blocks that run only for phones, and how late those are named.
    phone_dilations: Dilations = (2, 4, 8, 1)
    phone_delay_frames: Annotated[int, msgspec.Meta(ge=0, le=24)] = 18
    int8: bool = True
    augmentation: Augmentation = Augmentation()
    # The forecast threshold is the lowest at which this share of events is right on the calibration speakers.
    forecast_precision: Share = 0.77

    def __post_init__(self) -> None:
        if self.realign and self.teacher is None:
            raise ValueError("`realign` needs a `teacher`")
