import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.formats.export import CsvWriter, JsonLinesWriter, json_rows

COLUMNS = ("time", "nasal", "intensity")
FRAMES = SimpleNamespace(table=np.array([[0.0125, 0.99951, -0.04], [36000.0225, np.nan, -99.96]]))


def written(writer, **options):
    file = io.BytesIO()
    writer(file, COLUMNS, **options).write(FRAMES)
    return file.getvalue().decode()


def test_the_text_of_each_format():
    assert written(CsvWriter) == "time,nasal,intensity\n0.0125,1.000,0.0\n36000.0225,,-100.0\n"
    assert written(JsonLinesWriter).splitlines()[1] == '{"time":36000.0225,"nasal":null,"intensity":-100.0}'
    assert json_rows(FRAMES.table, COLUMNS) == b"[[0.0125,1.000,0.0],[36000.0225,null,-100.0]]"
    assert json_rows(FRAMES.table[:0], COLUMNS) == b"[]"


def test_a_file_name_stays_one_cell_of_text():
    name = '=ʈ,"a"\r\n.wav'
    assert [row["file"] for row in csv.DictReader(io.StringIO(written(CsvWriter, source=name)))] == [
        f"'{name}"
    ] * 2
    assert json.loads(written(JsonLinesWriter, source=name).splitlines()[0])["file"] == name


@given(st.lists(st.tuples(*[st.floats() | st.floats(-2, 2) | st.floats(-1e12, 1e12)] * 3), min_size=1))
def test_any_number_is_valid_json_and_rounded_to_its_column(rows):
    table = np.array(rows)
    read = np.array(json.loads(json_rows(table, COLUMNS)), float)
    usable = np.abs(table) < 1e12
    assert np.array_equal(np.isnan(read), ~usable)
    allowed = np.array([0.00005, 0.0005, 0.05]) + 1e-15 * (1 + np.abs(table))
    assert (np.abs(read - table) <= allowed)[usable].all()


def test_a_table_of_the_wrong_width_is_refused():
    with pytest.raises(ValueError, match="2 columns"):
        json_rows(np.zeros((1, 2)), COLUMNS)
