from django.urls import include, path

from kb.api.health import alive, ready
from kb.api.mcp.views import mcp

handler500 = "kb.operations.outages.server_error"

urlpatterns = [
    path("", include("kb.chat.urls")),
    path("", include("kb.operations.urls")),
    path("", include("kb.planner.saved_plans.urls")),
    path("", include("kb.quality.gaps.urls")),
    path("", include("kb.records.urls")),
    path("accounts/", include("kb.accounts.urls")),
    path("api/v1/", include("kb.api.urls")),
    path("console/", include("kb.review.urls")),
    path("console/agents/", include("kb.quality.urls")),
    path("console/agents/", include("kb.quality.dashboard.urls")),
    path("console/briefs/", include("kb.briefs.urls")),
    path("console/connectors/", include("kb.connectors.urls")),
    path("console/desk/", include("kb.review.desk.urls")),
    path("console/generate/", include("kb.sql_templates.generating.urls")),
    path("console/impact/", include("kb.quality.impact.urls")),
    path("console/propose/", include("kb.curated_qa.proposing.urls")),
    path("console/recalls/", include("kb.quality.recalls.urls")),
    path("console/sheets/", include("kb.curated_qa.sheets.urls")),
    path("console/sources/", include("kb.sql_templates.syncing.urls")),
    path("console/start/", include("kb.start.urls")),
    path("console/templates/", include("kb.sql_templates.editing.urls")),
    path("console/upkeep/", include("kb.review.upkeep.urls")),
    path("documents/", include("kb.documents.urls")),
    path("healthz", alive, name="alive"),
    path("mcp", mcp, name="mcp"),
    path("readyz", ready, name="ready"),
    path("v1/", include("kb.api.completions.urls")),
]
