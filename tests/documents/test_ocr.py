import io
import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from kb.documents import images, ocr, pdf
from kb.documents.blocks import lay_out
from kb.errors import Invalid

LINES = [
    "The boiler room stays locked during the night and",
    "the key is kept at the front desk of the building.",
    "Visitors sign the register before they go down to",
    "the basement and they leave again within 45 minutes.",
]
NOTICE = " ".join(LINES)


def sheet(mode="L", paper="white"):
    picture = Image.new(mode, (1000, 420), paper)
    for row, line in enumerate(LINES):
        ImageDraw.Draw(picture).text((80, 110 + 42 * row), line, "black", ImageFont.load_default(32))
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def read(parser, data):
    return lay_out(parser.parse(data, lambda fraction: None))


def taken_sideways():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(sheet().rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize(
    "data",
    [
        lambda: saved(sheet("RGBA", (0, 0, 0, 0))),
        lambda: saved(sheet().convert("I").point(lambda level: level * 200 + 9000).convert("I;16")),
        lambda: saved(sheet().rotate(90, expand=True)),
        lambda: saved(sheet().rotate(180)),
        lambda: saved(sheet().rotate(2, Image.Resampling.BICUBIC, fillcolor="white")),
        taken_sideways,
    ],
    ids=["transparent", "16 bits", "sideways", "upside down", "askew", "camera"],
)
def test_image_is_read_however_it_lies(data):
    assert read(images, data()).text == NOTICE


def test_each_frame_of_a_tiff_is_a_page():
    layout = read(images, saved(Image.new("L", (200, 200), "white"), "TIFF", save_all=True, append_images=[sheet()]))
    assert (layout.text, layout.at(0).page) == (NOTICE, 2)


def test_stamped_scan_among_text_pages_is_read_in_its_place():
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(500, 210))
    canvas.drawString(40, 100, "This page was typed.")
    canvas.showPage()
    canvas.drawImage(ImageReader(sheet()), 0, 0, 500, 210)
    canvas.drawString(40, 25, "Archive copy")
    canvas.showPage()
    canvas.drawString(40, 100, "So was this one.")
    canvas.save()
    layout = read(pdf, file.getvalue())
    assert [layout.at(layout.text.index(words)).page for words in ("was typed", NOTICE, "So was")] == [1, 2, 3]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"Only text", "damaged"),
        (lambda: saved(sheet())[:900], "damaged"),
        (lambda: saved(sheet(), "BMP"), "not a PNG"),
        (lambda: saved(Image.new("1", (8000, 8000))), "limit of 50 megapixels"),
        (
            lambda: saved(Image.new("1", (9, 9)), "TIFF", save_all=True, append_images=[Image.new("1", (9, 9))] * 200),
            "201 scanned pages, and the limit is 200",
        ),
    ],
)
def test_unreadable_image_fails_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        read(images, data())


def test_too_many_scanned_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr(ocr, "MOST_PAGES", 1)
    with pytest.raises(Invalid, match="2 scanned pages"):
        pdf.check(saved(sheet(), "PDF", save_all=True, append_images=[sheet()]))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (f"exec {shutil.which('sleep')} 30", "longer than the limit"),
        ("echo 'No English data' >&2; exit 1", "No English data"),
        ("echo nonsense", "does not run properly"),
    ],
)
def test_tesseract_on_the_path_is_used_and_its_failure_named(script, cause, tmp_path, monkeypatch):
    (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    if "sleep" in script:
        monkeypatch.setattr(ocr, "SECONDS_A_PAGE", 0.2)
    with pytest.raises(Invalid, match=cause):
        read(images, saved(sheet()))


def test_ocr_that_cannot_be_fetched_names_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("KB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KB_CONDA_CHANNEL", (tmp_path / "no-channel").as_uri())
    with pytest.raises(Invalid, match=r"needs OCR.*install tesseract on the PATH"):
        read(images, saved(sheet()))
