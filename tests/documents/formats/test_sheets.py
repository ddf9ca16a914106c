from datetime import date, time

import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import MAC_EPOCH

from kb.errors import Invalid
from tests.documents.formats.files import edited, saved, text_of

SHEET = "xl/worksheets/sheet1.xml"
FEES = ["| Code | Fee |", "| 007 | 1,50 |", "| NA | 0 |"]


def book(*rows, merged=()):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    for span in merged:
        workbook.active.merge_cells(span)
    return workbook


def rows_of(workbook):
    return text_of("a.xlsx", saved(workbook))[1:]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('Code,Fee\r\n007,"1,50"\r\nNA,0', FEES),
        ("Code;Fee\n007;1,50\nNA;0\n", FEES),
        ("Code\tFee\r007\t1,50\rNA\t0\r", FEES),
        ("Code|Fee\n007|1,50\nNA|0\n", FEES),
        ("sep=;\nCode;Fee\n007;1,50\nNA;0\n", FEES),
        ('Code, Fee,,\n\n="007", "1,50"\n,,\nNA,0\n\n', FEES),
        ("Fees, 2026;\n\nCode;Fee\n007;1,50\nNA;0\n", ["# Fees, 2026", *FEES]),
        ("Printed:,May\na,b,c\n1,1,1\n", ["# Printed: May", "| a | b | c |", "| 1 | 1 | 1 |"]),
        ("a,b\n1\n2,3,4\n,5\n", ["| a | b |  |", "| 1 |  |  |", "| 2 | 3 | 4 |", "|  | 5 |  |"]),
        (",Total\nNorth,4\n", ["|  | Total |", "| North | 4 |"]),
        ('a,b\n"one\ntwo",5" pipe|x\n', ["| a | b |", '| one two | 5" pipe\\|x |']),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", ["| id | tags |", "| 1 | a;b;c |", "| 2 | d;e;f |"]),
        ("Printed:;May\n\nCode;Fee\n007;1,50\nNA;0\n\nSource: us\n", ["# Printed: May", *FEES, "Source: us"]),
        ("# Fees\nCode;Fee\n007;1,50\nNA;0\n", ["# Fees", *FEES]),
        ("```csv\nCode;Fee\n\x1b[32m007\x1b[0m;1,50\nNA;0\n```\n", FEES),
        ("a,b\nCafe\u0301,1\n", ["| a | b |", "| Caf\xe9 | 1 |"]),
        ("Town\nBath\nYork\n", ["| Town |", "| Bath |", "| York |"]),
        ("a,b\nx,1\n\nMore\nc,d\ny,2\n", ["| a | b |", "| x | 1 |", "# More", "| c | d |", "| y | 2 |"]),
    ],
)
def test_csv_is_read_as_typed(source, expected):
    assert text_of("a.csv", source) == expected


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *(("Zürich €", each) for each in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("Größe créée", "cp1252"),
        ("“É” £5 – 2 m³ don’t", "cp1252"),
        ("Zürich Café Genève", "mac_roman"),
        ("Zürich Café Köln", "cp850"),
        ("Wrocław Białystok Gdańsk", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("Иван Петров", "koi8-r"),
        ("Πάτρα και Κρήτη", "cp1253"),
        ("ﾄｳｷｮｳ ｷﾞﾝｺｳ 東京支店", "cp932"),
        ("Москва и область", "cp1251"),
        ("東京都の支店です", "cp932"),
    ],
)
def test_csv_encodings(word, encoding):
    assert text_of("a.csv", f"Town,Fee\n{word},1\n".encode(encoding))[1] == f"| {word} | 1 |"


@pytest.mark.parametrize("source", ['a,b\n1,"x\n2,y\n', 'a,b\n1,"x\n2,"y"\n3,z\n'])
def test_unclosed_quote_is_refused_with_its_line(source):
    with pytest.raises(Invalid, match="Line 2 has a quote"):
        text_of("a.csv", source)


def test_cells_keep_their_look():
    workbook = book(list("abcdefghij"), [0, "007", "NA", date(2026, 3, 5), time(9, 5), 0.25, False, None, 3, 3])
    workbook.active["D2"].number_format = "mm-dd-yy"
    workbook.active["F2"].number_format = "0%"
    expected = "| 0 | 007 | NA | 2026-03-05 | 9:05:00 | 25% | FALSE |  | 3 | 3 |"
    assert rows_of(workbook)[1] == expected
    workbook.epoch = MAC_EPOCH
    assert rows_of(workbook)[1] == expected


def test_merged_cells_and_grouped_header():
    workbook = book(
        ["Rates"],
        ["Zone", "Fee"],
        [None, "Day", "Night"],
        ["North", 1, 2],
        [None, 3],
        merged=["A1:C1", "A2:A3", "B2:C2", "A4:A5", "B5:C5"],
    )
    assert rows_of(workbook) == ["## Rates", "| Zone | Fee Day | Fee Night |", "| North | 1 | 2 |", "| North | 3 | 3 |"]


def test_only_what_is_visible_is_read():
    workbook = book(["a", "cost", "b"], [1, 2, 3], [4, 5, 6])
    workbook.active.column_dimensions["B"].hidden = True
    workbook.active.row_dimensions[2].hidden = True
    for name, state in (("Secret", "hidden"), ("Other", "visible")):
        sheet = workbook.create_sheet(name)
        sheet["C3"], sheet.sheet_state = "Note", state
    assert rows_of(workbook) == ["| a | b |", "| 4 | 6 |", "# Other", "Note"]


def test_formula_gives_its_saved_result_or_else_itself():
    data = saved(book(["a", "b"], [2, "=A2*2"]))
    assert text_of("a.xlsx", data)[-1] == "| 2 | =A2*2 |"
    calculated = edited(data, SHEET, lambda xml: xml.replace(b"<v></v>", b"<v>4</v>").replace(b"<v/>", b"<v>4</v>"))
    assert text_of("a.xlsx", calculated)[-1] == "| 2 | 4 |"


@pytest.mark.parametrize("declared", [b"A1:A1", b"A1:XFD1048576"])
def test_declared_ranges_are_not_trusted(declared):
    merge = b'</sheetData><mergeCells><mergeCell ref="A5:XFD1048576"/></mergeCells>'
    data = saved(book(["a", "b"], [1, 2]))
    data = edited(data, SHEET, lambda xml: xml.replace(b"A1:B2", declared).replace(b"</sheetData>", merge))
    assert text_of("a.xlsx", data)[1:] == ["| a | b |", "| 1 | 2 |"]


def test_scattered_cells_count_as_the_grid_that_they_span():
    workbook = Workbook()
    for i in range(1, 1100):
        workbook.active.cell(i, i, i)
    with pytest.raises(Invalid, match="more cells than the limit"):
        rows_of(workbook)
