"""Forced alignment: when each phone of a known transcript was said."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from ..bundle import Bundle, Model, load_bundle
from ..detection import Audio, speech_blocks
from ..errors import LabelError, SettingsError
from ..text.words import Word
from .alignment import AlignedPhone, Alignment, collect
from .fit import Fit
from .frame_scores import MIN_PHONE_FRAMES
from .phone_evidence import Evidence, StoredEvidence
from .placing import place
from .script import Script

WORD_BREAK = "|"
MISFIT = "the transcript doesn't fit the audio"


def align(
    audio: Audio,
    sample_rate: int | None = None,
    *,
    ipa: str | None = None,
    text: str | None = None,
    language: str | None = None,
    lexicon: str | os.PathLike[str] | None = None,
    model: Model = "live",
    channel: int | None = None,
) -> list[AlignedPhone]:
    """One phone for each space-separated label of `ipa`, as typed, or for each phone of `text`."""
    words = transcript_words(ipa, text, language, lexicon)
    return align_audio(audio, sample_rate, words, model, channel, ipa is None, keep_unsaid=True).phones


def transcript_words(
    ipa: str | None, text: str | None, language: str | None, lexicon: str | os.PathLike[str] | None
) -> list[Word]:
    """In IPA, `|` stands between words."""
    if ipa is not None and text is None:
        return [
            Word(" ".join(part.split()), tuple(part.split()))
            for part in ipa.split(WORD_BREAK)
            if part.split()
        ]
    if ipa is not None or text is None or language is None:
        raise SettingsError("give either IPA, or text with its language")
    from ..text.pronunciation import Pronouncer  # Not before: IPA needs no spelling rules.

    return Pronouncer(language, None if lexicon is None else Path(lexicon)).words(text)


def align_audio(
    audio: Audio,
    sample_rate: int | None,
    words: Sequence[Word],
    model: Model,
    channel: int | None,
    must_fit: bool,
    keep_unsaid: bool = False,
) -> Alignment:
    """With `must_fit`, a wrong transcript raises LabelError, and unsaid words get no phones unless kept.

    Without it, every label gets a phone however wrong it sounds, so that it can be scored.
    """
    bundle = load_bundle(model)
    script = Script(words, bundle.manifest, whole=not must_fit)  # A mistake shows before any audio is read.
    with StoredEvidence(bundle, speech_blocks(audio, sample_rate, channel)) as evidence:
        return align_script(evidence, script, keep_unsaid)


def align_evidence(evidence: Evidence, words: Sequence[Word], bundle: Bundle, must_fit: bool) -> Alignment:
    """Like `align_audio`, for a caller that has its own use for the network's answers."""
    return align_script(evidence, Script(words, bundle.manifest, whole=not must_fit))


def align_script(
    evidence: Evidence,
    script: Script,
    keep_unsaid: bool = False,
    advance: Callable[[int], None] = lambda frames: None,
) -> Alignment:
    frames = range(len(evidence))
    is_crowded = script.phone_count * MIN_PHONE_FRAMES > len(frames)
    judge = is_crowded or not script.whole
    placing = place(evidence, frames, script, judge, advance)
    if placing.fit is Fit.WRONG:
        too_many = f"{script.phone_count} phones can't be said in {evidence.duration_s:.2f} s of audio"
        raise LabelError(too_many if is_crowded else MISFIT)
    return collect(script, placing, frames, evidence, keep_unsaid or script.whole)
