from phonoscope.phonology import parse_phone
from phonoscope.training.data.targets import NOT_KNOWN, UNKNOWN, make_targets

KINDS = [("hi", "kʰ"), ("hi", "k"), ("en", "k"), ("ml", "k"), ("ml", "kː"), ("hi", "h")]
TARGETS = make_targets(
    {(language, parse_phone(label)): 30 for language, label in KINDS},
    ("speech", "aspirated", "voiced"),
    {},
    ("", "k", "ɡ", "h"),
    {"ml": {"voiced": "k"}},
)


def test_aspiration_is_learnt_only_from_languages_that_mark_it():
    assert TARGETS.features[2:5, 1].tolist() == [1, 0, 0]
    assert TARGETS.known[2:5, 1].tolist() == [1, 1, 0]


def test_a_doubtful_feature_is_not_taught():
    assert TARGETS.known[5:7, 2].tolist() == [0, 1]
    assert TARGETS.may_be[5:7].tolist() == [[0, 1, 1, 0], [0, 1, 0, 0]]


def test_an_unknown_label_is_speech_and_no_negative_example():
    assert TARGETS.known[UNKNOWN].tolist() == TARGETS.features[UNKNOWN].tolist() == [1, 0, 0]


def test_glottals_are_left_out_of_the_forecast():
    assert (TARGETS.is_consonant[-1], TARGETS.place[-1], TARGETS.manner[-1]) == (1, NOT_KNOWN, NOT_KNOWN)
