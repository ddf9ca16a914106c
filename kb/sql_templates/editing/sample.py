"""For a reviewer: how each example question is read, and the rows that one of them gives."""

from dataclasses import dataclass

from kb.errors import Invalid
from kb.review.models import Revision
from kb.sql_templates.checking import explained
from kb.sql_templates.editing.trial import Preview, Trial, preview, read_values, said
from kb.sql_templates.filling import Filling
from kb.sql_templates.reading import Fit, Reading
from kb.sql_templates.reading.question import choose
from kb.sql_templates.reading.reader import readers_for

MOST_EXAMPLES = 30


@dataclass(frozen=True)
class Example:
    question: str
    reading: Reading

    @property
    def fits(self) -> bool:
        return self.reading.fit == Fit.FITS

    @property
    def read_as(self) -> str:
        if self.fits:
            return " · ".join(said(self.reading.filling)) or "The query as it is written"
        return self.reading.message or self.reading.why


def read_examples(trial: Trial, revision: Revision) -> list[Example]:
    with explained("sql"):
        readers = readers_for(trial.scope, [(revision, trial.source)])
        return [Example(each, choose(readers, each)[0]) for each in trial.template.questions[:MOST_EXAMPLES]]


def sample(trial: Trial, example: Example | None) -> Preview:
    """Without an example, it goes by the defaults. Raises Invalid."""
    if example:
        return preview(trial, example.reading.filling)
    try:
        values = read_values(trial, {})
    except Invalid as error:
        message = f"There is no sample: neither an example question nor a default gives a value for {error.field}."
        raise Invalid(error.field, message) from None
    return preview(trial, Filling(values=values))
