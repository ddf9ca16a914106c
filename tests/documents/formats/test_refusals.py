import struct
from pathlib import Path

import docx
import pytest
from openpyxl import Workbook
from pptx import Presentation

from kb.documents import parsing
from kb.documents.formats import package, slides
from kb.errors import Invalid
from tests.documents.formats.files import edited, read, saved

SAMPLES = Path(__file__).parents[4] / "shared" / "documents"
BODY = "word/document.xml"
ENTITY = '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode("utf-16")


def word(change=lambda xml: xml):
    return edited(saved(docx.Document()), BODY, change)


def understated():
    data = word(lambda xml: xml + b" " * 3_000_000)
    size = data.rindex(BODY.encode()) - 22
    return data[:size] + struct.pack("<I", 100) + data[size + 4 :]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", lambda: b"", "is empty"),
        ("a.xlsx", lambda: package.OLE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
        ("a.pptx", lambda: package.OLE + bytes(600), r"old binary .* \.pptx"),
        ("a.xls", lambda: package.OLE, r"old binary .* \.xlsx"),
        ("a.docx", lambda: b"%PDF-1.7", "it is a PDF"),
        ("a.xlsx", lambda: b"a,b\n1,2", "something else"),
        ("a.xlsx", word, r"from Word. Rename it to \.docx"),
        ("a.csv", word, "not text, but an Office file"),
        ("a.docx", lambda: word()[:5000], "damaged"),
        ("a.docx", lambda: word(lambda xml: xml[:200]), "damaged"),
        ("a.docx", understated, "damaged"),
        ("a.docx", lambda: word(lambda xml: ENTITY), "XML entities"),
        ("a.docx", lambda: word(lambda xml: bytes(81 * 1024 * 1024)), "limit of 80 MB"),
        ("a.docx", word, "no text"),
        ("a.xlsx", lambda: saved(Workbook()), "no text"),
        ("a.pptx", lambda: saved(Presentation()), "no text"),
        ("a.csv", lambda: b",,\n,,\n", "no text"),
        ("a.csv", lambda: b"1,2\n" * 100_001, "more rows than the limit"),
        ("a.html", lambda: b"<title>App</title><script>start()</script>", "no text"),
        ("a.md", lambda: b"<table><tr>" + b"<td colspan=99 rowspan=99>a" * 200, "more cells than the limit"),
        ("a.html", lambda: b"<div>" * 5000 + b"deep", "nested too deeply"),
        ("a.html", lambda: b"<table>" + b"<tr><td colspan=999 rowspan=0>a" * 2000, "more cells than the limit"),
    ],
)
def test_bad_file_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(Invalid, match=cause):
        read(name, make())


def test_too_many_slides_are_refused_before_parsing(monkeypatch):
    monkeypatch.setattr(slides, "MOST_SLIDES", 1)
    deck = Presentation()
    for _ in range(2):
        deck.slides.add_slide(deck.slide_layouts[6])
    with pytest.raises(Invalid, match="more slides than the limit"):
        parsing.format_of("a.pptx").check(saved(deck))


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample documents are absent")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("paper.docx", "| 7 | 8 | 9 | 10 | 11 | 12 |"),
        ("slides.pptx", "| 2003 | 2003 |"),
        ("sheets.xlsx", "| ColA | ColB | ColC | ColD |"),
        ("shift-jis.csv", "| 髙橋淳 | 35 | 名古屋 |"),
        ("blog.html", "## Experiment Setup"),
    ],
)
def test_real_file_is_not_refused(name, expected):
    assert expected in read(name, (SAMPLES / name).read_bytes()).text.split("\n")
