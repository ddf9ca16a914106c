from kb.audit.models import Event, Happening
from kb.sql_templates.editing.trial import preview, trial_for
from kb.sql_templates.filling import Filling
from kb.sql_templates.template import TemplateContent
from tests.sql_templates.editing.test_editor import UNITS, body, source  # noqa: F401


def test_a_preview_is_audited_with_ids_only(source, analyst):  # noqa: F811
    template = TemplateContent.parse({"source": "vault", "questions": ["Units"], "sql": UNITS})
    preview(trial_for(analyst, template), Filling(values=()))
    event = Event.objects.get(happening=Happening.PREVIEWED)
    assert (event.actor_id, event.subject_id, event.details) == (analyst.pk, str(source.pk), {})
