import msgspec
import numpy as np
import pytest
from made_up_logits import CLASSES, SHARES, logits_of

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.formats.audio import read_speech
from phonoscope.formats.tiers import Interval
from phonoscope.front_end.quick_peak import FRONT_END
from phonoscope.manifest import DecoderSettings
from phonoscope.models import SAMPLE
from phonoscope.training.data.surroundings import Recorded, Surroundings
from phonoscope.training.transcription.examples import TuningExample, tuning_examples
from phonoscope.training.transcription.scores import Tally, average_precision
from phonoscope.training.transcription.tuning import tune_decoder
from phonoscope.transcription.decoder import Decoder
from phonoscope.transcription.scribe import Scribe


def spaced(labels, length_s=0.1, start_s=0.0):
    return [
        Interval(start_s + index * length_s, start_s + (index + 1) * length_s, label)
        for index, label in enumerate(labels)
    ]


def transcribed(examples, classes, shares, settings):
    tally, confidences, is_right = Tally(), [], []
    for example in examples:
        decoder = Decoder(classes, shares, 18, settings)
        phones = Scribe(decoder.alphabet, settings).write(decoder.read(example.logits, 0, len(classes), True))
        is_right += list(tally.add(example.phones, phones) >= 0)
        confidences += [phone.confidence for phone in phones]
    return tally, np.mean(confidences), np.mean(is_right)


def test_errors_and_boundaries_are_counted_by_letters():
    tally = Tally()
    places = tally.add(spaced(["kʰ", "˥", "aː", "g", "i"]), spaced(["k", "a", "ɡ", "u", "s"], 0.115))
    assert list(places) == [0, 2, 3, -1, -1]
    assert tally.error_percent == 50
    assert tally.boundary_f1_percent == pytest.approx(100 * 2 / 6)
    assert average_precision([True, False, True], wanted=4) == pytest.approx((1 + 2 / 3) / 4)


def test_tuning_mends_a_network_that_the_defaults_do_not_suit():
    """Its boundary head is never sure, and it names one vowel in five wrongly."""
    rng, examples = np.random.default_rng(0), []
    for _ in range(60):
        said = [str(rng.choice(list(letters))) for letters in ("ktms", "ai") * 3]
        heard = ["u" if label in "ai" and rng.random() < 0.2 else label for label in said]
        stretches = [({name: 0.8, "l": 0.2}, 6) for name in heard]
        logits = logits_of(("", 20), *stretches, ("", 20))
        logits[:, -1] -= 4
        examples.append(TuningExample(logits, spaced(said, 0.06, 0.2075), "xx"))
    tuned = tune_decoder(examples[:40], CLASSES, SHARES, 18)
    assert msgspec.json.decode(msgspec.json.encode(tuned), type=DecoderSettings) == tuned
    assert transcribed(examples[40:], CLASSES, SHARES, DecoderSettings())[0].error_percent > 30
    tally, confidence, right = transcribed(examples[40:], CLASSES, SHARES, tuned)
    assert tally.error_percent < 16
    assert tally.boundary_f1_percent > 95
    assert confidence == pytest.approx(right, abs=0.07)


def test_slowed_speech_and_single_words_keep_true_labels():
    bundle, phones = load_bundle(), phonoscope.transcribe(SAMPLE)
    examples = tuning_examples(
        bundle, [(read_speech(SAMPLE), phones, "en")], Surroundings(Recorded(), FRONT_END, 0, 2), 0
    )
    plain, slow, *words = (each for each in examples if each.phones)
    assert len(slow.logits) == pytest.approx(2 * len(plain.logits), abs=5)
    manifest = bundle.manifest
    for group in [plain], [slow], words:
        tally, _, _ = transcribed(group, manifest.phones, manifest.phone_shares, manifest.decoder)
        assert tally.boundary_f1_percent > 55
