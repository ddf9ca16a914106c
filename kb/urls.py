from django.urls import include, path

from kb.api.health import ready

urlpatterns = [
    path("", include("kb.chat.urls")),
    path("accounts/", include("kb.accounts.urls")),
    path("api/v1/", include("kb.api.urls")),
    path("console/", include("kb.review.urls")),
    path("console/agents/", include("kb.quality.urls")),
    path("console/connectors/", include("kb.connectors.urls")),
    path("console/generate/", include("kb.sql_templates.generating.urls")),
    path("console/sources/", include("kb.sql_templates.syncing.urls")),
    path("console/templates/", include("kb.sql_templates.editing.urls")),
    path("documents/", include("kb.documents.urls")),
    path("readyz", ready),
]
