from django.urls import path

from kb.chat import browsing, downloads, views

app_name = "chat"
urlpatterns = [
    path("", views.home, name="home"),
    path("agents/<str:slug>/", views.chat, name="agent"),
    path("agents/<str:slug>/suggestions/", browsing.suggest, name="suggest"),
    path("agents/<str:slug>/progress/", views.progress, name="progress"),
    path("agents/<str:slug>/answers/", browsing.answers, name="answers"),
    path("agents/<str:slug>/answers/<str:key>/source/", browsing.source, name="source"),
    path("agents/<str:slug>/conversations/", views.conversations, name="conversations"),
    path("agents/<str:slug>/conversations/<uuid:conversation_id>/", views.chat, name="conversation"),
    path("agents/<str:slug>/traces/<uuid:turn_id>/", views.trace, name="trace"),
    path("agents/<str:slug>/rows/<uuid:turn_id>/<int:number>.<slug:suffix>", downloads.download, name="download"),
]
