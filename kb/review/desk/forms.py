from typing import Any

from django import forms
from django.db.models import QuerySet

from kb.accounts.models import User
from kb.errors import Invalid, Problem
from kb.review.desk.comments import LONGEST


class Words(forms.CharField):
    """Optional here, because each action refuses an empty one in its own words."""

    def __init__(self, label: str, help_text: str = "") -> None:
        widget = forms.Textarea({"rows": 2})
        super().__init__(label=label, help_text=help_text, required=False, max_length=LONGEST, widget=widget)


class DeskForm(forms.Form):
    def show(self, problem: Problem, cause: str) -> None:
        """Puts the cause beside the field at fault, or else above the form."""
        beside = isinstance(problem, Invalid) and problem.field in self.fields and cause == problem.message
        self.add_error(problem.field if isinstance(problem, Invalid) and beside else None, cause)


class DecisionForm(DeskForm):
    seen_hash = forms.CharField(required=False)
    reason = Words("Reason for rejecting")
    override = Words("Reason for approving it anyway", "It is kept with your approval.")


class CommentForm(DeskForm):
    text = Words("Add a comment")


class AssigneeForm(DeskForm):
    assignee = forms.ModelChoiceField(User.objects.none(), label="Assign to", required=False, empty_label="Nobody")

    def __init__(self, *arguments: Any, among: QuerySet[User], **options: Any) -> None:
        super().__init__(*arguments, **options)
        field = self.fields["assignee"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = among
        field.error_messages["invalid_choice"] = "Choose one of the reviewers in this list."


class AssignmentForm(AssigneeForm):
    seen_hash = forms.CharField(required=False)
    seen_assignee = forms.IntegerField(required=False)


class ManyForm(AssigneeForm):
    reason = Words("Reason for rejecting those ticked")


class BatchForm(forms.Form):
    """How far submitting all that match has come."""

    after = forms.IntegerField(required=False, min_value=0)
    done = forms.IntegerField(required=False, min_value=0)
