from phonoscope.phonology import parse_phone
from phonoscope.training.data.goals import Goals
from phonoscope.training.data.targets import NOT_KNOWN, UNKNOWN, common_phones, make_targets

KINDS = [("hi", "kʰ"), ("hi", "k"), ("en", "k"), ("ml", "k"), ("ml", "kː"), ("es", "k"), ("hi", "h")]
TARGETS = make_targets(
    {(language, parse_phone(label)): 30 for language, label in KINDS},
    ("speech", "aspirated", "voiced"),
    ("", "k", "ɡ", "h"),
    Goals(doubtful={"ml": {"voiced": "k"}}, unaspirated=("es",)),
)


def test_a_marked_phone_has_a_class_of_its_own_only_if_it_is_common():
    counts = {"kʰ": 100, "kʰː": 5, "t̪ʰ": 30, "aː": 100, "ɡʰ": 100, "ɬ": 12, "ʙ": 2}
    counts = {("hi", parse_phone(label)): count for label, count in counts.items()}
    classes = common_phones(counts)
    assert set(classes) == {"", "k", "kʰ", "t", "a", "aː", "ɡ", "ɡʱ", "ɬ"}
    own = make_targets(counts, ("speech",), classes, Goals()).phone[2:]
    assert [classes[index] for index in own[:-1]] == ["kʰ", "kʰ", "t", "aː", "ɡʱ", "ɬ"]
    assert own[-1] == NOT_KNOWN


def test_aspiration_is_learnt_only_from_languages_that_mark_it_or_are_said_to_have_none():
    assert TARGETS.features[2:5, 1].tolist() == [1, 0, 0]
    assert TARGETS.known[2:5, 1].tolist() == [1, 1, 0]
    assert TARGETS.known[7, 1] == 1


def test_a_doubtful_feature_is_not_taught():
    assert TARGETS.known[5:7, 2].tolist() == [0, 1]
    assert TARGETS.may_be[5:7].tolist() == [[0, 1, 1, 0], [0, 1, 0, 0]]


def test_an_unknown_label_is_speech_and_no_negative_example():
    assert TARGETS.known[UNKNOWN].tolist() == TARGETS.features[UNKNOWN].tolist() == [1, 0, 0]


def test_glottals_are_left_out_of_the_forecast():
    assert (TARGETS.is_consonant[-1], TARGETS.place[-1], TARGETS.manner[-1]) == (1, NOT_KNOWN, NOT_KNOWN)
