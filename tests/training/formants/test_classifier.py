import numpy as np
import pytest
from vowel_corpus import synthesise_vowel, write_corpus

from phonoscope.bundle import open_session
from phonoscope.errors import CorpusError
from phonoscope.inference.vowel_summary import FormantRetroflex
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.formants.classifier import fit_formant_classifier
from phonoscope.voice.tracker import measure_voice


def test_the_exported_classifier_hears_a_falling_f3(tmp_path):
    write_corpus(tmp_path, "kn")
    write_corpus(tmp_path, "es", speakers=1, consonants="tt")
    model, description = fit_formant_classifier(read_corpus(tmp_path), seed=0)
    assert (description["languages"], description["vowels"]) == ("kn", 72)

    columns = []
    for last_f3 in 2000, 2700:
        voice = measure_voice(synthesise_vowel(610, 1290, 2600, last_f3))
        columns.append(np.empty(len(voice)))
        FormantRetroflex(open_session(model)).predict(voice, np.ones(len(voice), bool), columns[-1])
    retroflex, dental = columns
    assert retroflex[-2] > 0.9 and dental[-2] < 0.1


@pytest.mark.parametrize(
    ("consonants", "counts"), [("ʈttt", "2 before a retroflex and 6"), ("k", "0 before a retroflex and 0")]
)
def test_too_few_vowels_are_refused_with_the_counts(tmp_path, consonants, counts):
    with pytest.raises(CorpusError, match=counts):
        fit_formant_classifier(read_corpus(write_corpus(tmp_path, speakers=1, consonants=consonants)), seed=0)
