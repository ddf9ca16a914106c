from django.urls import path

from kb.quality.gaps import chat, lists, page

app_name = "gaps"
urlpatterns = [
    path("agents/<str:slug>/feedback/<uuid:turn_id>/", chat.feedback, name="feedback"),
    path("console/gaps/", lists.inbox, name="inbox"),
    path("console/gaps/phrasings/", lists.proposals, name="proposals"),
    path("console/gaps/phrasings/<uuid:turn_id>/", lists.decide, name="decide"),
    path("console/gaps/<uuid:gap_id>/", page.gap, name="gap"),
]
