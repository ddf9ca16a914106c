from django.db import models

from kb.accounts.models import User
from kb.review.models import Revision


class Comment(models.Model):
    """Staff's words on a revision. Whoever may see the revision may read them, and nobody can change them."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="comments")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Assignment(models.Model):
    """Who is asked to decide on a revision. Other reviewers still may, so that an absence blocks nothing."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="assignment")
    to = models.ForeignKey(User, models.CASCADE, related_name="+")
