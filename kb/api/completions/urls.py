from django.urls import path, re_path

from kb.api.completions import views

app_name = "completions"
urlpatterns = [
    path("chat/completions", views.complete, name="complete"),
    path("models", views.models, name="models"),
    path("models/<str:slug>", views.model, name="model"),
    re_path("", views.unknown, name="unknown"),
]
