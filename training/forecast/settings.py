"""The `forecast:` section of a training configuration."""

from typing import Annotated

import msgspec

from ..data.augmentation import Augmentation

Size = Annotated[int, msgspec.Meta(ge=16, le=2048, multiple_of=16)]


class ForecastSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    steps: Annotated[int, msgspec.Meta(ge=0)] = 0  # With 0, as many as suit the size of the corpus.
    batch_frames: Annotated[int, msgspec.Meta(ge=64, le=1 << 16)] = 1024
    learning_rate: Annotated[float, msgspec.Meta(gt=0)] = 0.004
    weight_decay: Annotated[float, msgspec.Meta(ge=0)] = 0.1
    dropout: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.1
    channels: tuple[Size, Size, Size] = (32, 48, 64)  # Of the convolutions over frequency.
    hidden: Annotated[tuple[Size, ...], msgspec.Meta(min_length=1, max_length=8)] = (256, 192)
    augmentation: Augmentation = Augmentation(
        slower=0.4,
        pitch=0.7,
        high_voice=0.01,
        excerpt=0,
        room=0.08,
        clipping=0.03,
        noise=0.35,
        narrow_band=0.15,
        masking=0.1,
        loud_before=0,
        held=0,
        noise_alone=0,
    )
