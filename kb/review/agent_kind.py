"""An agent's settings as a kind of item."""

import calendar
from typing import Any

from django import forms

from kb.accounts.models import Group, Role
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.review import kinds
from kb.review.agents import LOCALES, AgentSettings, Mode, Strictness, time_zones
from kb.review.glossary import write_glossary
from kb.review.item_form import GlossaryField, GroupsField, ItemForm
from kb.review.kinds import Fact, Kind, Lesson
from kb.review.models import Bundle, Item, Revision
from kb.review.topics import Topic, read_topics, write_topics


def _locale_label(locale: str) -> str:
    country, day_first = LOCALES[locale]
    return f"{country}: 03/04 is " + {True: "3 April", False: "4 March", None: "asked about"}[day_first]


class AgentForm(ItemForm):
    name = forms.CharField(max_length=100)
    description = forms.CharField(required=False, help_text="Askers see this: say what the agent is for.")
    mode = forms.ChoiceField(choices=[(mode.value, mode.promise) for mode in Mode])
    strictness = forms.ChoiceField(
        choices=[(each.value, each.label) for each in Strictness],
        initial=Strictness.BALANCED.value,
        required=False,
        help_text="How sure it must be that a question is an approved one before it answers.",
    )
    glossary = GlossaryField()
    declined_topics = forms.CharField(
        label="Topics to decline",
        required=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "Investment advice\n- Which shares should I buy?"}),
        help_text="One topic to a line. Askers see its name. Under it, give a few example questions, each on a line "
        "that starts with a dash: they help it to recognise the topic in other words.",
    )
    local_only = forms.BooleanField(
        label="Forbid outside models",
        required=False,
        help_text="It answers with the local models alone, even if a chat model is set up.",
    )
    timezone = forms.ChoiceField(
        label="Time zone",
        choices=lambda: [(zone, zone) for zone in sorted(time_zones())],
        initial="UTC",
        help_text="Start dates, end dates and “last month” go by it.",
    )
    locale = forms.TypedChoiceField(
        choices=[("", "Not set: 03/04 is asked about"), *((locale, _locale_label(locale)) for locale in LOCALES)],
        empty_value=None,
        required=False,
        help_text="How a date that is written in digits is read.",
    )
    fiscal_year_starts = forms.TypedChoiceField(
        choices=[("", "No fiscal year"), *((month, calendar.month_name[month]) for month in range(1, 13))],
        coerce=int,
        required=False,
    )
    groups = GroupsField()
    approver_groups = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Only reviewers in one of these can approve this agent's items. Tick none for any reviewer.",
    )
    approvals = forms.TypedChoiceField(
        label="Approvers needed", choices=[(1, "One"), (2, "Two")], coerce=int, required=False
    )
    review_here = forms.BooleanField(
        label="Allow no shortcuts",
        required=False,
        help_text="Nobody approves their own work, even in single-person mode, and no pack is published unreviewed.",
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["groups"].help_text = "Tick none for everyone who is signed in."
        names = {*Group.objects.values_list("name", flat=True), *self.before.get("approver_groups", [])}
        approvers = self.fields["approver_groups"]
        assert isinstance(approvers, forms.MultipleChoiceField)
        approvers.choices = [(name, name) for name in sorted(names)]
        self.offered: dict[str, dict[str, str]] = {}
        visible = Revision.objects.visible_to(self.actor).order_by("item_id", "-number").distinct("item_id")
        for kind in _bundled_kinds():
            self.offered[kind.name] = titles = dict(visible.of(kind.name).values_list("item__key", "title"))
            self.fields[f"bundle_{kind.name}"] = forms.MultipleChoiceField(
                label=f"{kind.plural} in the bundle",
                choices=[(key, f"{titles[key]} ({key})") for key in sorted(titles)],
                initial=self.before.get("bundle", {}).get(kind.name, []),
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def initial_from(self, content: dict[str, Any]) -> dict[str, Any]:
        topics = write_topics([Topic.parse(each) for each in content.get("declined_topics", [])])
        return content | {"declined_topics": topics, "local_only": not content.get("outside_models", True)}

    def content(self) -> dict[str, Any]:
        content = super().content()
        # Items that are hidden from this editor stay as they are.
        bundle = {
            kind: content.pop(f"bundle_{kind}")
            + [key for key in self.before.get("bundle", {}).get(kind, []) if key not in offered]
            for kind, offered in self.offered.items()
        }
        content["outside_models"] = not content.pop("local_only")
        return content | {"bundle": bundle, "declined_topics": read_topics(content.get("declined_topics", ""))}


def _bundled_kinds() -> list[Kind[Any]]:
    return [kind for kind in kinds.every() if kind.name != kinds.AGENT]


def validate(key: str, settings: AgentSettings) -> None:
    for kind, keys in settings.bundle.items():
        known = Item.objects.filter(kind=kind, key__in=keys).exclude(kind=kinds.AGENT).values_list("key", flat=True)
        if missing := set(keys) - set(known):
            raise Invalid(f"bundle.{kind}", f"There is no item {min(missing)!r} of this kind.")


def render(settings: AgentSettings) -> list[Fact]:
    month = settings.fiscal_year_starts
    return [
        Fact("Name", settings.name),
        Fact("Description", settings.description),
        Fact("Mode", settings.mode.promise),
        Fact("Strictness", settings.strictness.label),
        Fact("Glossary", write_glossary(settings.glossary)),
        Fact("Topics to decline", write_topics(settings.declined_topics)),
        Fact("Outside models", "Allowed" if settings.outside_models else "Forbidden"),
        Fact("Time zone", settings.timezone),
        Fact("Locale", _locale_label(settings.locale) if settings.locale else ""),
        Fact("Fiscal year starts", calendar.month_name[month] if month else ""),
        Fact("Only for these groups", ", ".join(settings.groups)),
        Fact("Approver groups", ", ".join(settings.approver_groups)),
        Fact("Approvers needed", "Two" if settings.approvals == 2 else "One"),
        Fact("Shortcuts", "No single-person mode, and no publishing from a pack" if settings.review_here else ""),
        *(Fact(f"{k.plural} in the bundle", "\n".join(settings.bundle.get(k.name, []))) for k in _bundled_kinds()),
    ]


def index(revision: Revision, progress: Progress) -> None:
    items = [
        pk
        for kind, keys in revision.read(AgentSettings).bundle.items()
        for pk in Item.objects.filter(kind=kind, key__in=keys).values_list("pk", flat=True)
    ]
    Bundle.objects.create(revision=revision, items=items)


KIND = Kind(
    name=kinds.AGENT,
    label="Agent",
    plural="Agents",
    writers=(Role.ADMIN,),
    schema=AgentSettings,
    form=AgentForm,
    validate=validate,
    render=render,
    index=index,
    # A bundle may name an item that is not published: it is simply not served.
    recheck=lambda revision: None,
    lesson=Lesson("glossary", "Change the glossary", (Role.AUTHOR, Role.REVIEWER)),
)
