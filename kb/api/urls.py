from django.urls import path

from kb.api.ask import AskView

app_name = "api"
urlpatterns = [path("agents/<str:slug>/ask", AskView.as_view(), name="ask")]
