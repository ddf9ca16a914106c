from django.urls import path

from kb.curated_qa.proposing import views

app_name = "proposing"
urlpatterns = [
    path("<str:key>/", views.drafts, name="drafts"),
    path("<str:key>/submit/", views.submit, name="submit"),
]
