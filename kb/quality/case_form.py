"""A case, as a person writes it."""

from datetime import datetime, time
from typing import Any

from django import forms

from kb.accounts.models import User
from kb.errors import Invalid, Problem
from kb.planner.stages import LONGEST_QUESTION
from kb.quality.cases import Case, item_of
from kb.quality.evaluation import scope_of
from kb.quality.store import bundled, nameable
from kb.review import kinds
from kb.review.agents import Agent
from kb.review.item_form import DayField
from kb.review.models import Revision


class CaseForm(forms.Form):
    question = forms.CharField(max_length=LONGEST_QUESTION, help_text="In the words that an asker would use.")
    outcome = forms.ChoiceField(
        label="The agent must",
        choices=[("answer", "Answer with what is chosen below"), ("decline", "Not answer")],
        initial="answer",
        widget=forms.RadioSelect,
    )
    items = forms.MultipleChoiceField(
        label="Verified answer",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Choose more than one if the question has several parts.",
    )
    document = forms.ChoiceField(label="Document to cite", required=False)
    words = forms.CharField(label="Words that the quotation must hold", required=False, max_length=500)
    tag = forms.CharField(required=False, max_length=150, help_text="Optional. Results are broken down by tag.")
    user = forms.CharField(
        label="Asked by", required=False, max_length=150, help_text="Optional. A user name, if permissions matter."
    )
    history = forms.CharField(
        label="Earlier questions",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Optional. One a line, if this question is a follow-up.",
    )
    now = DayField(label="Asked on", help_text="Optional. For “last month”, and for answers that expire.")

    def __init__(self, data: Any, *, agent: Agent, viewer: User) -> None:
        super().__init__(data)
        self.agent = agent
        offered = nameable(viewer).live().filter(item__in=bundled(agent)).order_by("title")
        rows = list(offered.values_list("item__kind", "item__key", "title"))
        self.fields["items"].choices = [  # type: ignore[attr-defined]
            (f"{kind}:{key}", title) for kind, key, title in rows if kind in (kinds.QA, kinds.TEMPLATE)
        ]
        if documents := [(key, title) for kind, key, title in rows if kind == kinds.DOCUMENT]:
            self.fields["document"].choices = [("", "None"), *documents]  # type: ignore[attr-defined]
        else:
            del self.fields["document"], self.fields["words"]

    def case(self) -> Case:
        """Of a valid form. Raises Invalid if its fields disagree."""
        typed = self.cleaned_data
        expect = [dict(zip(("kind", "key"), choice.split(":"), strict=True)) for choice in typed["items"]]
        if bool(typed.get("document")) != bool(typed.get("words")):
            raise Invalid("words", "Give both a document and the words to find in it, or neither.")
        if typed.get("document"):
            expect.append({"kind": "documents", "document": typed["document"], "answers": [typed["words"]]})
        if bool(expect) != (typed["outcome"] == "answer"):
            advice = "Clear the answers below, or choose to answer." if expect else "Choose the right answer below."
            raise Invalid("outcome", advice)
        case = Case.parse(
            {name: typed[name] for name in ("question", "tag", "user")}
            | {
                "expect": expect,
                "history": [line.strip() for line in typed["history"].splitlines() if line.strip()],
                "now": typed["now"] and datetime.combine(typed["now"], time(12)),
            }
        )
        self._check_reach(case)
        return case

    def _check_reach(self, case: Case) -> None:
        try:
            servable = Revision.objects.servable(scope_of(case, self.agent.slug))
        except Problem as problem:
            raise Invalid("user", str(problem)) from None
        if not all(servable.of(*item_of(step)).exists() for step in case.expect):
            raise Invalid("user", "That answer is restricted or not valid on that day. Name an asker who can get it.")
