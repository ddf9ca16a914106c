from django.urls import path

from kb.connectors import views

app_name = "connectors"
urlpatterns = [
    path("", views.connectors, name="connectors"),
    path("new/folder/", views.edit, {"of_type": "folder"}, name="new-folder"),
    path("new/bucket/", views.edit, {"of_type": "bucket"}, name="new-bucket"),
    path("<int:connector_id>/", views.connector, name="connector"),
    path("<int:connector_id>/settings/", views.edit, name="edit"),
    path("<int:connector_id>/progress/", views.progress, name="progress"),
    path("<int:connector_id>/sync/", views.sync, name="sync"),
    path("<int:connector_id>/remove/", views.remove, name="remove"),
]
