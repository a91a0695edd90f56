"""Phonological features of speech, every 10 ms."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import offline  # noqa: F401
from .errors import PhonoscopeError

if TYPE_CHECKING:
    from .alignment.aligner import AlignedPhone, align
    from .assessing import Assessment, WordScore, assess, score_phones
    from .detection import detect
    from .frames import Forecast, Frames, HeardPhone
    from .phone_scores import PhoneScore
    from .stream import Stream
    from .transcribing import transcribe

__all__ = [
    "AlignedPhone",
    "Assessment",
    "Forecast",
    "Frames",
    "HeardPhone",
    "PhoneScore",
    "PhonoscopeError",
    "Stream",
    "WordScore",
    "align",
    "assess",
    "detect",
    "score_phones",
    "transcribe",
]

# Imported on first use, so that `phonoscope --help` doesn't wait for Numba and ONNX Runtime.
_MODULES = {
    "AlignedPhone": "alignment.aligner",
    "align": "alignment.aligner",
    "assess": "assessing",
    "Assessment": "assessing",
    "WordScore": "assessing",
    "detect": "detection",
    "Forecast": "frames",
    "Frames": "frames",
    "HeardPhone": "frames",
    "PhoneScore": "phone_scores",
    "score_phones": "assessing",
    "Stream": "stream",
    "transcribe": "transcribing",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'phonoscope' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"phonoscope.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
