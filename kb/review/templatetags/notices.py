from django import template

from kb.accounts.models import User
from kb.review.notices import notices_for

register = template.Library()


@register.simple_tag
def unread_notices(user: User) -> int:
    return notices_for(user).filter(read_at=None).count()
