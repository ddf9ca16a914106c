from django.urls import path

from kb.review.console import audit_log, editing, lists, notices, policy, reviewing, teaching

app_name = "console"
urlpatterns = [
    path("", lists.queue, name="queue"),
    path("items/", lists.items, name="items"),
    path("agents/", lists.agents, name="agents"),
    path("notices/", notices.notices, name="notices"),
    path("policy/", policy.policy, name="policy"),
    path("audit/", audit_log.audit, name="audit"),
    path("new/<slug:kind>/", editing.new, name="new"),
    path("items/<slug:kind>/<str:key>/", reviewing.item, name="item"),
    path("items/<slug:kind>/<str:key>/<int:number>/", reviewing.revision, name="revision"),
    path("items/<slug:kind>/<str:key>/<int:number>/edit/", editing.edit, name="edit"),
    path("items/<slug:kind>/<str:key>/<int:number>/teach/", teaching.teach, name="teach"),
    path("items/<slug:kind>/<str:key>/<int:number>/progress/", reviewing.progress, name="progress"),
]
