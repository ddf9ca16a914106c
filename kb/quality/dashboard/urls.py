from django.urls import path

from kb.quality.dashboard import views

app_name = "dashboard"
urlpatterns = [path("<str:slug>/dashboard/", views.agent, name="agent")]
