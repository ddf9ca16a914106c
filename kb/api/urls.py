from django.urls import path, re_path

from kb.api.rest.errors import unknown_route
from kb.api.rest.reference import ReferenceView
from kb.api.rest.routes import ROUTES
from kb.api.rest.schema import SchemaView

app_name = "api"
urlpatterns = [
    *ROUTES,
    path("openapi.json", SchemaView.as_view(), name="schema"),
    path("docs", ReferenceView.as_view(), name="reference"),
    re_path("", unknown_route, name="unknown"),
]
