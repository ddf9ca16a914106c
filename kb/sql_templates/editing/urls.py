from django.urls import path

from kb.sql_templates.editing import views

app_name = "templates"
urlpatterns = [
    path("check/", views.check, name="check"),
    path("preview/", views.preview, name="preview"),
    path("<str:key>/<int:number>/sample/", views.examples, name="sample"),
]
