from django.urls import path

from kb.operations import metrics, views

app_name = "operations"
urlpatterns = [
    path("console/switches/", views.switches, name="switches"),
    path("metrics", metrics.metrics, name="metrics"),
]
