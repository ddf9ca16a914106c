"""A spreadsheet and a pile of documents, in one go. A file that cannot be taken fails alone."""

from dataclasses import dataclass, field
from typing import IO

from kb.accounts.models import User
from kb.curated_qa.sheets.importing import import_sheet
from kb.documents.console.uploading import Shared, submit_files
from kb.documents.parsing import read_bytes
from kb.errors import Invalid, Problem
from kb.packs import demo
from kb.review import kinds
from kb.review.models import Revision

File = tuple[str, IO[bytes]]


@dataclass
class Taken:
    drafts: int = 0
    documents: int = 0
    unchanged: int = 0
    notes: list[str] = field(default_factory=list)  # what the spreadsheet's reader assumed or left out
    failures: list[tuple[str, str]] = field(default_factory=list)  # a file's name, and the cause


def take(sheet: File | None, documents: list[File], *, agent: str, actor: User) -> Taken:
    taken = Taken()
    # A file with a document's name becomes its next revision, which must not happen to the demo's by chance.
    of_demo = Revision.objects.of(kinds.DOCUMENT).filter(item__in=demo.demo_items(), put_away=None)
    names = {name.casefold() for name in of_demo.visible_to(actor).values_list("content__filename", flat=True)}
    clash = "One of the demo's documents has this name. Rename the file, or remove the demo first."
    taken.failures += [(name, clash) for name, _ in documents if name.casefold() in names]
    own = [(name, file) for name, file in documents if name.casefold() not in names]
    for receipt in submit_files(own, Shared([], "internal", "", [agent]), actor=actor):
        if receipt.error:
            taken.failures.append((receipt.name, receipt.error))
        elif receipt.unchanged:
            taken.unchanged += 1
        else:
            taken.documents += 1
    if sheet:
        name, file = sheet
        try:
            imported = import_sheet(read_bytes(file), name, agent=agent, actor=actor)
            taken.drafts, taken.notes = len(imported.drafts), [f"{name}: {note}" for note in imported.notes]
            taken.unchanged += not taken.drafts
        except Problem as problem:
            taken.failures.append((name, problem.message if isinstance(problem, Invalid) else str(problem)))
    return taken
