from django.urls import path

from kb.start import views

app_name = "start"
urlpatterns = [path("", views.start, name="start")]
