"""How often training changes its examples in each way."""

from typing import Annotated

import msgspec

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Augmentation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The share of examples that gets each change."""

    slower: Share = 0.5
    pitch: Share = 0.45
    high_voice: Share = 0.04
    excerpt: Share = 0.18
    room: Share = 0.25
    clipping: Share = 0.1
    noise: Share = 0.5
    narrow_band: Share = 0.2
    masking: Share = 0.2
    loud_before: Share = 0.1
    held: Share = 0.06
    noise_alone: Share = 0.12


# Speech as it was recorded, or slower, as words said alone are.
ONLY_SLOWER = Augmentation(**dict.fromkeys(Augmentation.__struct_fields__, 0.0) | {"slower": 0.5})
