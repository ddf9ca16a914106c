from django.urls import path

from kb.sql_templates.generating import views

app_name = "generating"
urlpatterns = [
    path("<str:key>/", views.candidates, name="candidates"),
    path("<str:key>/progress/", views.progress, name="progress"),
]
