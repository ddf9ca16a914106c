import io
import json

import pytest
from reportlab.platypus import Image

from kb.documents import chunking, ocr
from kb.documents.blocks import Block, Shape, lay_out
from kb.documents.descriptions import describe
from kb.documents.models import Chunk, Posting
from kb.documents.texts import layout_of
from kb.errors import Invalid
from kb.packs.importing import import_pack
from tests.chat_server import provider, said  # noqa: F401
from tests.documents.samples import by_the_worker, paragraph, pdf, publish_document
from tests.documents.test_ocr import saved, sheet

TABLE = "| Model | Weight |\n| --- | --- |\n| KT-40 | 11 kg |"
NOTES = f"# Urns\n\nTable 2: Shipping\n\n{TABLE}\n\nThat is all."
PLAIN = "Table 2: Shipping Table of Model, Weight."

pytestmark = pytest.mark.django_db


@pytest.fixture
def model(request):
    return request.getfixturevalue("provider")


def test_long_table_is_searched_by_rows_and_each_knows_the_whole(agent):
    whole = TABLE + "".join(f"\n| KT-{n} | {n} kg |" for n in range(41, 100))
    revision = publish_document("urns", f"Before.\n\n{whole}\n\nAfter.")
    text = revision.stored_text.text
    tables = revision.chunks.filter(shape="table")
    assert len(tables) > 1
    assert {text[chunk.unit_start : chunk.unit_end] for chunk in tables} == {whole}
    prose = revision.chunks.filter(shape="prose").order_by("start")
    assert [text[chunk.unit_start : chunk.unit_end] for chunk in prose] == ["Before.", "After."]


def test_words_in_a_picture_are_searched_but_are_not_the_documents_text(agent):
    picture = Image(io.BytesIO(saved(sheet())), 400, 168)
    revision = publish_document("site", pdf(paragraph("See below."), picture, paragraph("Figure 1: The sign")), "a.pdf")
    figure = revision.chunks.get(shape="figure")
    assert (figure.text, figure.page) == ("", 1)
    assert figure.description.startswith("Figure 1: The sign The boiler room stays locked")
    assert Posting.objects.get(term="boiler").chunk == figure
    assert "boiler" not in layout_of(revision).text + json.dumps(revision.stored_text.stretches)


def test_figure_keeps_its_caption_when_ocr_fails(monkeypatch):
    def fail(picture):
        raise Invalid("file", "No OCR.")

    monkeypatch.setattr(ocr, "read", fail)
    blocks = [Block(Shape.FIGURE, "", image=saved(sheet())), Block(Shape.FIGURE, "The sign", image=b"damaged")]
    layout = describe(lay_out(blocks), "Site", False, lambda fraction: None)
    assert [layout.text[cut.start : cut.end] for cut in chunking.cut(layout)] == ["The sign"]


def test_chat_models_description_is_searched_but_is_not_the_documents_text(agent, model):
    model.replies.append(said({"description": "How heavy each samovar is."}))
    revision = by_the_worker("urns", NOTES)
    table = revision.chunks.get(shape="table")
    assert table.description == f"How heavy each samovar is. {PLAIN}"
    assert Posting.objects.get(term="samovar").chunk == table
    assert revision.stored_text.text == NOTES
    assert json.loads(model.received[0]["body"]["messages"][1]["content"])["content"] == TABLE


@pytest.mark.parametrize("sensitivity", ["confidential", "restricted"])
def test_sensitive_document_is_never_sent_to_the_chat_model(agent, model, sensitivity):
    revision = by_the_worker("urns", NOTES, sensitivity=sensitivity)
    assert (revision.chunks.get(shape="table").description, model.received) == (PLAIN, [])


def test_chat_model_that_fails_is_not_asked_again_for_that_file(agent, model):
    model.replies.append((500, "{}"))
    revision = by_the_worker("urns", f"{NOTES}\n\n{NOTES}")
    assert [chunk.description for chunk in revision.chunks.filter(shape="table")] == [PLAIN, PLAIN]
    assert len(model.received) == 1


def test_no_model_is_called_while_every_other_change_waits(agent, model, operator, tmp_path):
    (tmp_path / "urns.md").write_text(NOTES)
    (tmp_path / "pack.yaml").write_text("{format: 1, agent: {slug: u, name: U}, documents: [{key: u, file: urns.md}]}")
    import_pack(tmp_path, actor=operator, publish=True)
    assert (Chunk.objects.get(shape="table").description, model.received) == (PLAIN, [])
