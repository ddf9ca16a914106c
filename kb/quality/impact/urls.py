from django.urls import path

from kb.quality.impact import views

REVISION = "<str:kind>/<str:key>/<int:number>/"

app_name = "impact"
urlpatterns = [
    path(REVISION, views.preview, name="preview"),
    path(f"{REVISION}report/", views.report, name="report"),
    path(f"{REVISION}run/", views.run, name="run"),
    path(f"{REVISION}try/", views.try_it, name="try"),
    path(f"{REVISION}teach/", views.rule_out, name="teach"),
]
