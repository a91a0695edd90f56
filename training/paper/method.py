"""The method of Johny, Gutkin and Jansche (2019) as settings. Each default is the paper's, if it has one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]


class WindowSettings(Struct, frozen=True, forbid_unknown_fields=True):
    frames: Annotated[int, Meta(ge=1, le=200)] = 40  # longer phones are dropped
    cepstra: Annotated[int, Meta(ge=1, le=13)] = 13
    deltas: Annotated[int, Meta(ge=0, le=2)] = 2  # 1 adds Δ, and 2 adds ΔΔ too


class SamplingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    max_train: Annotated[int, Meta(ge=4)] = 50_000
    max_test: Annotated[int, Meta(ge=2)] = 10_000
    balance_classes: bool = True
    equal_languages: bool = True
    min_per_class: Annotated[int, Meta(ge=2)] = 20
    diagonal_test_share: Annotated[float, Meta(gt=0, lt=1)] = 0.3


class NetworkSettings(Struct, frozen=True, forbid_unknown_fields=True):
    hidden_units: Annotated[tuple[Annotated[int, Meta(ge=1, le=8192)], ...], Meta(max_length=16)] = (200, 200)
    activation: Literal["softplus", "relu", "tanh"] = "softplus"
    dropout: Annotated[float, Meta(ge=0, le=0.95)] = 0.2
    optimizer: Literal["adadelta", "adam", "sgd"] = "adadelta"
    learning_rate: Annotated[float, Meta(gt=0, le=100)] = 0.6
    batch_size: Count = 6000
    standardise: bool = True
    # The paper gives none of these.
    epsilon: Annotated[float, Meta(gt=0, le=1)] = 1e-7
    validation_share: Annotated[float, Meta(gt=0, le=0.5)] = 0.1
    check_steps: Count = 4
    # Training stops after the shorter of these without progress. Softplus networks linger on a plateau
    # for their first dozens of steps, and less patience stops them there.
    patience_epochs: Count = 50
    patience_steps: Count = 100
    min_improvement: Annotated[float, Meta(ge=0, lt=1)] = 0.01  # a share of the validation loss
    max_steps: Count = 2000


class PaperSettings(Struct, frozen=True, forbid_unknown_fields=True):
    sampling: SamplingSettings = SamplingSettings()
    network: NetworkSettings = NetworkSettings()
