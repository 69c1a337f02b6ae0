import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nebel.documents import LanguagePair
from nebel.errors import NebelError
from nebel.formats.tables import read_table, table_segments

EN_PT = LanguagePair("en", "pt")
SEED = [("bread", "pão", "3"), ("yes, sir", "sim, senhor", "")]


def seed(folder, text, encoding="utf-8", name="seed.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return read_table(folder / name, ["source", "target"], ["count"], EN_PT)


def segments(text, name="corpus"):
    return [segment[:2] for segment in table_segments(io.BytesIO(text.encode()), EN_PT, name)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'source,target,count\nbread,pão,3\n"yes, sir","sim, senhor"\n',
        "bread\tpão\t3\nyes, sir\tsim, senhor",
        "bread;pão;3\r\nyes, sir;sim, senhor;\r\n---\r\n;;3",
        "bread;pão;3\ryes, sir;sim, senhor;\r",
        'sep=;\nMy words, 2024;;\n;;\n\n SOURCE ;Target;Count\nbread;pão;3\n;;\n"yes,\nsir";sim, senhor;\n',
        'Count\tPortuguês (Brasil)\tEnglish\tNote\n3\tpão\tbread\tfood\n\t"sim,\r\nsenhor"\t"yes, sir"\t\n',
        "My words\n\n1;bread;pão;3\n2;yes, sir;sim, senhor;\n",
        ";Source (pt);Target (en);frequency\n;pão;bread;3\n;sim, senhor;yes, sir;\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert [tuple(row.cells.values()) for row in seed(tmp_path, text, encoding)] == SEED


def test_rows_know_their_lines(tmp_path):
    assert [row.line for row in seed(tmp_path, 'Title\n\nen,pt\n"a\nb",c\n\nd,e\n')] == [4, 7]


def test_words_that_look_like_headings_are_entries(tmp_path):
    rows = seed(tmp_path, "English,inglês\nsource,fonte\nword,palavra\nno,não\nfor,por\nin,en\n")
    assert len(rows) == 6


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source,target\nbread,pão\n", "line 1 lacks the column 'verdict'"),
        ("target,verdict\npão,accept\n", "lacks the column 'source'"),
        ("bread,pão\n", "add a header row: source, target, verdict"),
        ("source,target,verdict\nyes, sir,sim,accept\n", "line 2 has 4 cells"),
        ('source,target,verdict\n"bread,pão,accept\n', "line 2 is not valid CSV"),
        ("English,Spanish,verdict\nbread,pan,accept\n", "lacks the column 'target' or 'Portuguese'"),
        ("English,Spanish\nbread,pan\n", "its languages are en, es"),
        ("bread\nmilk\n", "only one column"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "v.csv").write_text(text, encoding="utf-8")
    with pytest.raises(NebelError, match=f"v.csv: .*{cause}"):
        read_table(tmp_path / "v.csv", ["source", "target", "verdict"], [], EN_PT)


def test_stray_quotation_marks_and_tabs_never_shift_a_corpus():
    text = '"Wait\t"Espere\nhere."\taqui."\na\ttab\tinside\nyes\tsim\n'
    assert segments(text) == [('"Wait', '"Espere'), ('here."', 'aqui."'), ("", ""), ("yes", "sim")]


def test_without_a_header_ids_are_skipped_and_the_name_gives_the_order():
    assert segments("1\tyes\t2\tsim\n") == segments("sim\tyes\n", "corpus.pt-en") == [("yes", "sim")]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.text('aç,;" \n', max_size=6).map("x".__add__)] * 2), max_size=6),
    st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(rows, separator):
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=separator).writerows([("source", "target"), *rows])
    assert segments(sheet.getvalue()) == [tuple(" ".join(cell.split()) for cell in row) for row in rows]
