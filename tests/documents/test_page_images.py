import io

import pypdfium2
import pytest
from PIL import Image, ImageChops

from kb.documents.console.page_images import LONGEST_SIDE, Words, count_pages, draw
from kb.errors import Invalid
from tests.documents.samples import paragraph, pdf, stored


def picture(name, number=1, cited=()):
    return Image.open(io.BytesIO(draw(name, number, list(cited)))).convert("RGB")


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_marks_lie_on_the_words_of_a_turned_page(turn):
    file = io.BytesIO()
    with pypdfium2.PdfDocument(pdf(paragraph("Rinse it well."))) as document:
        document[0].set_rotation(turn)
        document.save(file)
    name = stored(file.getvalue(), "a.pdf")["file"]
    plain = picture(name)
    marked = ImageChops.difference(plain, picture(name, cited=[Words("rinseitwell", 0)])).getbbox()
    assert max(marked[2] - marked[0], marked[3] - marked[1]) < 150
    assert plain.crop(marked).convert("L").getextrema()[0] < 100
    assert picture(name, cited=[Words("absent", 0)]) == plain


def test_each_frame_of_a_scan_is_a_page():
    file = io.BytesIO()
    Image.new("L", (3000, 1500), 255).save(file, "TIFF", save_all=True, append_images=[Image.new("L", (9, 9), 0)])
    name = stored(file.getvalue(), "scan.tiff")["file"]
    assert count_pages(name) == 2
    assert picture(name).size == (LONGEST_SIDE, LONGEST_SIDE // 2)
    assert picture(name, 2).getpixel((0, 0)) == (0, 0, 0)


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "a.md"])
def test_a_file_with_no_pages_to_draw_is_refused(name):
    with pytest.raises(Invalid):
        draw(stored("Only words.", name)["file"], 1, [])
