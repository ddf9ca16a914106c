"""The stored text of a revision."""

from functools import lru_cache

from kb.documents.blocks import Layout, Shape, Stretch
from kb.documents.content import DocumentContent
from kb.documents.files import open_file
from kb.documents.models import StoredText
from kb.documents.parsing import parse
from kb.review.models import Revision


def layout_of(revision: Revision) -> Layout:
    """A revision that is not indexed yet is parsed, which may raise Invalid."""
    stored = StoredText.objects.filter(revision=revision).first()
    return restore(stored) if stored else parse_stored(revision.read(DocumentContent).file)


def restore(stored: StoredText) -> Layout:
    stretches = (
        Stretch(Shape(shape), start, end, page, tuple(headings), continues)
        for shape, start, end, page, headings, continues in stored.stretches
    )
    return Layout(stored.text, tuple(stretches))


@lru_cache(maxsize=8)
def parse_stored(stored_name: str) -> Layout:
    with open_file(stored_name) as file:
        return parse(stored_name, file)
