import pytest

from phonoscope.errors import CorpusError
from phonoscope.formats.tables import read_table, spreadsheet_text

ROWS = [{"file": "a.wav", "text": "sí, no; ya"}, {"file": "b.wav", "text": ""}]


@pytest.fixture
def table_of(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "a.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "a.csv", **options)

    return read


@pytest.mark.parametrize("required", [[], ["file"]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "file\ttext\na.wav\tsí, no; ya\nb.wav\n",
        '"file"\t"text"\n"a.wav"\t"sí, no; ya"\nb.wav\t""',
        'File, TEXT \r\n\r\na.wav, "sí, no; ya"\r\n,\r\nb.wav,\r\n',
        'sep=;\nfile;text;;\na.wav;"sí, no; ya";;\nb.wav;;;\n',
        'My table,\n,\nfile,text\na.wav,"sí, no; ya"\nfile,text\nb.wav,\n',
        "Recordings, spring term\n\nfile\ttext\na.wav\tsí, no; ya\nb.wav\t\n",
    ],
)
def test_tables_as_spreadsheets_save_them(table_of, text, encoding, required):
    assert table_of(text, encoding, required=required) == ROWS


def test_bare_quotes_in_a_tab_separated_transcript_swallow_nothing(table_of):
    rows = table_of('file\ttext\na\t"Well, he said\nb\t"No" or "yes"\n')
    assert [row["text"] for row in rows] == ['"Well, he said', '"No" or "yes"']


def test_a_line_break_inside_a_quoted_cell(table_of):
    assert table_of('file\ttext\na\t"one\ntwo"\n') == [{"file": "a", "text": "one\ntwo"}]
    assert [row["text"] for row in table_of('file\ttext\na\t"one\nb\ttwo"\n')] == ['"one', 'two"']


def test_one_column_and_no_rows(table_of):
    assert table_of("file\na.wav\n") == [{"file": "a.wav"}]
    assert table_of("file,text\n") == table_of("") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,text\na,b\n", "has no column 'file'; its header is 'name, text'"),
        ("file,text,Text\na,b,c\n", "two columns named 'text'"),
        ("file,text\na,b\nc,d,e\n", "line 3 has 3 cells"),
        ('file,text\na,"b\nc,d\n', "quote"),
        ("PK\3\4\x14\0\6\0", "not a text file"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(table_of, text, cause):
    with pytest.raises(CorpusError, match=rf"a\.csv: .*{cause}"):
        table_of(text, required=["file"])


def test_formulas_stay_text():
    assert [spreadsheet_text(text) for text in ("=1+1", " @x", "-a", "a=b")] == [
        "'=1+1",
        "' @x",
        "'-a",
        "a=b",
    ]
