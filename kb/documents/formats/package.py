"""The zip archive around every Office file, checked before any parser sees it."""

import copy
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from xml.parsers import expat

from kb.errors import Invalid

MOST_UNPACKED_MEGABYTES = 250
MOST_XML_MEGABYTES = 80  # a parsed tree takes about ten times as much memory
MOST_PARTS = 10_000

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ENCRYPTED = "The file is encrypted. Remove its password or protection, and upload it again."
_MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Program:
    name: str
    suffix: str
    folder: str


WORD = Program("Word", ".docx", "word/")
SLIDES = Program("PowerPoint", ".pptx", "ppt/")
EXCEL = Program("Excel", ".xlsx", "xl/")


@contextmanager
def reading(program: Program) -> Iterator[None]:
    """The libraries raise nearly any exception on a malformed file, and warn of features that hold no text."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except (Invalid, MemoryError):
        raise
    except Exception as error:
        raise Invalid("file", f"The file is damaged. Open it in {program.name} and save it again.") from error


def checked(data: bytes, program: Program) -> zipfile.ZipFile:
    if data.startswith(OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Invalid("file", ENCRYPTED)
        raise Invalid("file", f"The file is in an old binary Office format. Save it as {program.suffix} first.")
    if not data.startswith(b"PK"):
        actual = "a PDF. Rename it to .pdf" if data.startswith(b"%PDF-") else "something else, or damaged"
        raise Invalid("file", f"The file is named {program.suffix}, but it is {actual}.")
    with reading(program):
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_sizes(archive.infolist())
        _check_program(archive, program)
        for part in archive.infolist():
            _check_part(archive, part)
    return archive


def _is_xml(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith((".xml", ".rels"))


def _check_sizes(parts: list[zipfile.ZipInfo]) -> None:
    if len(parts) > MOST_PARTS:
        raise Invalid("file", f"The file has more parts than the limit of {MOST_PARTS:,}.")
    if sum(part.file_size for part in parts) > MOST_UNPACKED_MEGABYTES * _MEGABYTE:
        raise Invalid("file", f"The file unpacks to more than the limit of {MOST_UNPACKED_MEGABYTES} MB.")
    if sum(part.file_size for part in parts if _is_xml(part)) > MOST_XML_MEGABYTES * _MEGABYTE:
        raise Invalid("file", f"The file's text and layout unpack to more than the limit of {MOST_XML_MEGABYTES} MB.")
    if any(part.flag_bits & 1 for part in parts):
        raise Invalid("file", ENCRYPTED)


def _check_program(archive: zipfile.ZipFile, program: Program) -> None:
    names = archive.namelist()
    found = [each for each in (program, WORD, SLIDES, EXCEL) if any(name.startswith(each.folder) for name in names)]
    if not found:
        raise Invalid("file", f"The file is named {program.suffix}, but it is another kind of zip archive.")
    if found[0] != program:
        raise Invalid(
            "file",
            f"The file is named {program.suffix}, but it is from {found[0].name}. Rename it to {found[0].suffix}.",
        )
    with archive.open("_rels/.rels") as relations:
        if b"purl.oclc.org/ooxml" in relations.read(_MEGABYTE):
            raise Invalid(
                "file", f"The file is in the Strict Open XML format. Save it as an ordinary {program.suffix}."
            )


def _check_part(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("Office never uses this compression, which cannot be unpacked a little at a time.")
    # Asking for one byte more than was declared exposes a part that understates its size.
    probe = copy.copy(part)
    probe.file_size += 1
    with archive.open(probe) as stream:
        start = stream.read(_MEGABYTE)
        size = len(start)
        while piece := stream.read(_MEGABYTE):
            size += len(piece)
    if size != part.file_size:
        raise zipfile.BadZipFile("A part is not of its declared size.")
    if _is_xml(part):
        _refuse_entities(start)


def _refuse_entities(start: bytes) -> None:
    def refuse(*declaration: object) -> None:
        raise Invalid("file", "The file declares XML entities or a document type, which Office files never do.")

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    with suppress(expat.ExpatError, ValueError):  # a malformed part is for its parser to refuse, if it needs that part
        parser.Parse(start, False)
