import msgspec
import pytest

from phonoscope.errors import SettingsError
from phonoscope.formats.settings import load_yaml


class Inner(msgspec.Struct, forbid_unknown_fields=True):
    rate: float = 0.1


class Outer(msgspec.Struct, forbid_unknown_fields=True):
    steps: int = 1
    languages: tuple[str, ...] = ()
    augment: bool = False
    inner: Inner = msgspec.field(default_factory=Inner)


@pytest.fixture
def load(tmp_path):
    def read(text, kind=Outer, encoding="utf-8"):
        (tmp_path / "a.yaml").write_bytes(text.encode(encoding))
        return load_yaml(tmp_path / "a.yaml", kind)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("yes", ["true", "TRUE"])
def test_values_are_read_as_their_type_asks(load, encoding, yes):
    text = f"steps:\xa02e3\r\nlanguages: [no, ʈ]\r\naugment: {yes}\r\ninner: {{rate: 1e-3}}\r\n"
    assert load(text, encoding=encoding) == Outer(2000, ("no", "ʈ"), True, Inner(0.001))


def test_an_empty_file_gives_the_defaults(load):
    assert load("# nothing\n") == Outer()


def test_a_mapping_of_structs_with_aliases(load):
    assert load("a: &a {rate: 2}\nb: {<<: *a}", dict[str, Inner]) == {"a": Inner(2), "b": Inner(2)}


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stpes: 3", "unknown key `stpes`"),
        ("inner: {rat: 3}", "unknown key `rat`.*inner"),
        ("augment: yes", "true or false.*augment"),
        ("steps: many", "int.*steps"),
        ("steps: 1\nsteps: 2", "line 2: the key 'steps' is given twice"),
        ("inner:\n\trate: 1", "line 2.*tab"),
        ("steps: !!python/object/apply:os.getpid []", "line 1: .*python/object"),
        ("steps: !!bool [1]", "line 1"),
        ("steps: \a", "character"),
        ("steps: " + "[" * 40 + "]" * 40, "nested deeper"),
        ("steps: " + "[" * 500_000, "nest"),
        ("a: &a [*a]", "holds itself"),
        (LAUGHS, "100,000 values"),
        ("#" * 2**21, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_one_line_that_names_it(load, text, cause):
    with pytest.raises(SettingsError, match=rf"^.*a\.yaml: .*{cause}.*$"):
        load(text)
