from django.urls import URLPattern

app_name = "proposing"
urlpatterns: list[URLPattern] = []
