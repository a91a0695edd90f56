"""The settings that say what any network should learn from a corpus's labels."""

from typing import Annotated

import msgspec

from phonoscope.contrasts import Contrast, ContrastDefinition


def _doubtful() -> dict[str, dict[str, str]]:
    return {
        "ml": {"voiced": "p t̪ ʈ k tʃ"},  # Spelled voiceless, mostly spoken voiced.
        "en": {"voiced": "b d ɡ dʒ"},  # Often voiceless, and merely unaspirated.
        "de": {"voiced": "b d ɡ dʒ"},
    }


class Goals(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0
    # Further columns for a `live` bundle, each the probability of its positive side.
    contrasts: dict[str, ContrastDefinition] = {}
    # By language and feature, the phones whose label says little about it. They don't teach or test it.
    doubtful: dict[str, dict[str, str]] = msgspec.field(default_factory=_doubtful)

    # Languages that mark no aspiration because their stops have none. Such others don't teach it.
    unaspirated: tuple[str, ...] = ()
    # By language, labels that stand for another sound than they say.
    spoken_as: dict[str, dict[str, str]] = {}

    def defined_contrasts(self) -> dict[str, Contrast]:
        return {name: Contrast.define(name, definition) for name, definition in self.contrasts.items()}
