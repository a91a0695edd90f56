"""`manifest.json`: what a bundle gives, what it was trained on and how well it did."""

from codecs import BOM_UTF8
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from .columns import FORECAST_MANNERS, FORECAST_PLACES
from .errors import BundleError
from .timing import FRAME_SAMPLES, HOP_SAMPLES, SAMPLE_RATE

FORMAT_VERSION = 2
MAX_MANIFEST_BYTES = 16 << 20
COLUMN_NAME = r"\A[A-Za-z][A-Za-z0-9_-]{0,63}\Z"
Power = Annotated[float, msgspec.Meta(gt=0)]
Name = Annotated[str, msgspec.Meta(pattern=COLUMN_NAME)]

# The heads: each of the manifest's features; whether a boundary is near; each of its phones; and the
# forecast, which is whether this is a vowel, whether a consonant follows, and its place and manner.
FEATURE_HEAD, BOUNDARY_HEAD, PHONE_HEAD, FORECAST_HEAD = "features", "boundary", "phones", "forecast"
VOWEL_HEAD = "vowel"  # Whether the newest frame is a vowel, and so worth a forecast.
FORECAST_SIZE = 2 + len(FORECAST_PLACES) + len(FORECAST_MANNERS)


class FrontEnd(msgspec.Struct, frozen=True):
    name: Literal["bands-64", "bands-64-quick", "movements-64", "mfcc-39"]
    sample_rate: int = SAMPLE_RATE
    frame_samples: int = FRAME_SAMPLES
    hop_samples: int = HOP_SAMPLES


class Head(msgspec.Struct, frozen=True):
    """The step that reads frame `i` gives this head's logits for frame `i - delay_frames`."""

    size: Annotated[int, msgspec.Meta(ge=1, le=4096)]
    delay_frames: Annotated[int, msgspec.Meta(ge=0, le=100)]


class NetworkSpec(msgspec.Struct, frozen=True):
    front_end: FrontEnd
    heads: dict[str, Head]  # In the order of the outputs.

    @property
    def output_count(self) -> int:
        return sum(head.size for head in self.heads.values())

    def outputs(self, head: str) -> slice:
        """Where a head's logits lie among a step's."""
        first = sum(self.heads[name].size for name in list(self.heads)[: list(self.heads).index(head)])
        return slice(first, first + self.heads[head].size)


PHONE_KINDS = ("silence", "vowel", "stop", "nasal", "fricative", "liquid", "glide")
_ByKind = msgspec.Meta(min_length=len(PHONE_KINDS), max_length=len(PHONE_KINDS))


class DecoderSettings(msgspec.Struct, frozen=True):
    """How phones are read from the phone and boundary heads. Costs are natural logarithms of probability.

    The defaults are for bundles of version 1, which have none.
    """

    # For a change from each of PHONE_KINDS to each, before the boundary head's log odds are counted.
    change_costs: Annotated[tuple[Annotated[tuple[float, ...], _ByKind], ...], _ByKind] = (
        (12.8, 5.0, 4.6, 5.0, 4.0, 5.0, 4.2),
        (6.7, 9.7, 6.4, 5.6, 6.3, 5.9, 6.8),
        (6.8, 5.9, 9.2, 11.5, 9.5, 7.7, 7.0),
        (6.9, 6.5, 6.6, 9.1, 7.2, 10.3, 7.5),
        (6.8, 6.1, 7.5, 9.7, 8.8, 8.9, 8.6),
        (6.5, 6.2, 7.9, 9.8, 7.6, 11.1, 7.4),
        (7.4, 5.7, 8.4, 9.4, 9.6, 11.4, 8.2),
    )
    boundary_weight: float = 4.0
    prior_weight: float = 0.0  # How far a letter's frequency is taken out of its probability.
    silence_bias: float = -0.25  # For each frame.
    floor: Annotated[float, msgspec.Meta(ge=1e-9, le=1)] = 0.001  # Added to each letter's probability.
    shortest_frames: Annotated[int, msgspec.Meta(ge=1, le=5)] = 4
    memory_frames: Annotated[float, msgspec.Meta(ge=1)] = 13.0  # A longer phone weighs no more than this.
    speech_threshold: float = 7.4  # Phones in a run that is less surely speech are left out.
    mark_weight: float = 1.0  # What a missed mark costs, where a false one costs 1.
    inventory_sharpness: Annotated[float, msgspec.Meta(ge=0)] = 3.0
    outsider_cost: Annotated[float, msgspec.Meta(ge=0)] = 1.0
    # The log odds of being right: a constant, and the weights of log probability and log frames.
    confidence: tuple[float, float, float] = (0.931, 1.701, 0.345)


class ForecastRules(msgspec.Struct, frozen=True):
    """When there is a forecast, and when it becomes an event. The defaults are those of version 1."""

    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    # For each place, the power to which the threshold is raised: under 1, it must be surer.
    place_powers: tuple[Power, Power, Power, Power, Power] = (1.0,) * 5
    manner_threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0  # A less likely manner is not named.
    vowel_gate: float = -1.75  # The columns are filled while the log odds of a vowel are above this.


class LengthSettings(msgspec.Struct, frozen=True):
    """The log odds that a phone is long, and those past which a label's length is a mistake."""

    weights: Annotated[tuple[float, ...], msgspec.Meta(min_length=9, max_length=9)] = (-1.5, 5, *[0] * 7)
    surely_short: float = -2.5
    surely_long: float = 3.0


class ScorerSettings(msgspec.Struct, frozen=True):
    """What goes with `scorer.onnx`. The defaults are for the rule that judges bundles without one."""

    inputs_version: int = 0
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.5  # A lower score gets a note.
    # The languages of the learners whom experts scored. There, their judgement weighs most.
    expert_languages: tuple[str, ...] = ()
    expert_threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.5
    confused: tuple[tuple[str, str], ...] = ()  # Sounds that the phone head can't tell apart.
    vowel_length: LengthSettings = LengthSettings()
    consonant_length: LengthSettings = LengthSettings()


class HeldOut(msgspec.Struct, frozen=True):
    """What was kept from training and calibration, within the languages trained on."""

    speakers: tuple[str, ...] = ()
    # Digests, for languages whose speakers are too few or too large to hold one out.
    sentences: tuple[str, ...] = ()


class TrainingData(msgspec.Struct, frozen=True):
    languages: tuple[str, ...]
    sources: tuple[str, ...]
    speakers: int
    minutes: float
    held_out: HeldOut
    config: dict[str, Any]
    command: str | None = None
    own_languages: tuple[str, ...] = ()  # Without those that only the base has.
    base: "TrainingData | None" = None  # Of the bundle that this one was adapted from.


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    networks: dict[Name, NetworkSpec]  # By the stem of their files, the cheapest first.
    features: tuple[Name, ...]
    training: TrainingData
    phones: tuple[str, ...] = ()
    phone_shares: tuple[float, ...] = ()  # Of training frames; the first of both is silence.
    decoder: DecoderSettings = DecoderSettings()
    forecast: ForecastRules = ForecastRules()
    scorer: ScorerSettings | None = None
    formant_classifier: dict[str, str | float] | None = None
    scores: dict[str, Any] = {}

    def __post_init__(self) -> None:
        sizes = {
            FEATURE_HEAD: len(self.features),
            BOUNDARY_HEAD: 1,
            VOWEL_HEAD: 1,
            PHONE_HEAD: len(self.phones),
            FORECAST_HEAD: FORECAST_SIZE,
        }
        for network in self.networks.values():
            if network.front_end != FrontEnd(network.front_end.name):
                raise ValueError("it asks for front-end settings that Phonoscope doesn't have")
            for name, head in network.heads.items():
                if head.size != sizes.get(name, head.size):
                    raise ValueError(f"the head {name!r} has {head.size} outputs, and needs {sizes[name]}")
                # Pitch and formants read the audio that a row waits for.
                if name == FEATURE_HEAD and head.delay_frames < 4:
                    raise ValueError("the features need a delay of 4 frames or more")
            if (network.front_end.name == "movements-64") != (list(network.heads) == [FORECAST_HEAD]):
                raise ValueError("the front end movements-64 goes with a forecast head alone")
        if not self.has(FEATURE_HEAD) or len(self.phones) != len(self.phone_shares):
            raise ValueError("it needs a head for its features, and a share for each phone")

    def has(self, *heads: str) -> bool:
        return self.network_with(heads) is not None

    def network_with(self, heads: Collection[str]) -> str | None:
        """The name of the cheapest network that has all of these heads."""
        return next((name for name, each in self.networks.items() if each.heads.keys() >= set(heads)), None)


class _Version(msgspec.Struct):
    format_version: int


class _Version1(msgspec.Struct):
    kind: Literal["live", "paper"]
    front_end: FrontEnd
    features: list[str]
    delay_frames: int
    phones: list[str] = []


def read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise BundleError(f"{path}: is larger than the limit of {MAX_MANIFEST_BYTES >> 20} MB")
    try:
        fields = msgspec.json.decode(path.read_bytes().removeprefix(BOM_UTF8))
        version = msgspec.convert(fields, _Version).format_version
        if version > FORMAT_VERSION:
            raise BundleError(
                f"{path.parent}: the bundle has format version {version}, newer than the {FORMAT_VERSION} "
                "that this Phonoscope reads; upgrade Phonoscope"
            )
        if version == 1:
            fields["networks"] = msgspec.to_builtins(_networks_of(msgspec.convert(fields, _Version1)))
            fields["forecast"] = {"threshold": fields.get("forecast_threshold", 1.0)}
        return msgspec.convert(fields, Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BundleError(f"{path}: is not a bundle's manifest: {error}") from None


def write_manifest(path: Path, manifest: Manifest) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")


def _networks_of(old: _Version1) -> dict[str, NetworkSpec]:
    """Version 1 had one network, whose heads followed from its kind."""
    heads = {FEATURE_HEAD: Head(len(old.features), old.delay_frames)}
    if old.kind == "live":
        heads[FORECAST_HEAD] = Head(FORECAST_SIZE, 0)
        heads[BOUNDARY_HEAD] = Head(1, old.delay_frames)
        heads[PHONE_HEAD] = Head(len(old.phones), old.delay_frames)
    return {"network": NetworkSpec(old.front_end, heads)}
