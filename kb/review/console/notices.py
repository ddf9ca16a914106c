"""A person's own notices."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn
from kb.review.notices import notices_for

PAGE_SIZE = 25


class Filters(forms.Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
    show = forms.ChoiceField(required=False, choices=[("", "All"), ("unread", "Unread")])


class Marking(forms.Form):
    one = forms.IntegerField(required=False)
    # "All" stops at the newest that the page knew of, so that none is marked unseen.
    up_to = forms.IntegerField(required=False)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def notices(request: SignedIn) -> HttpResponse:
    own = notices_for(request.user).order_by("-pk")
    unread = own.filter(read_at=None)
    if request.method == "POST":
        if (marking := Marking(request.POST)).is_valid():
            one, up_to = (marking.cleaned_data[name] or 0 for name in ("one", "up_to"))
            unread.filter(Q(pk=one) | Q(pk__lte=up_to)).update(read_at=timezone.now())
        return redirect(request.get_full_path())
    filters = Filters(request.GET)
    filters.is_valid()
    found = unread if filters.cleaned_data.get("show") else own
    if words := filters.cleaned_data.get("q"):
        found = found.filter(
            Q(revision__title__icontains=words) | Q(headline__icontains=words) | Q(text__icontains=words)
        )
    found = found.select_related("revision__item").defer("revision__content")
    context = {
        "section": "notices",
        "filters": filters,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "newest_unread": unread.values_list("pk", flat=True).first(),
    }
    return render(request, "console/notices.html", context)
