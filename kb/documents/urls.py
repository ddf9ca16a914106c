from django.urls import path

from kb.documents import views

app_name = "documents"
urlpatterns = [
    path("cited/<str:agent>/<int:revision_id>/", views.citation, name="citation"),
    path("cited/<str:agent>/<int:revision_id>/file/", views.cited_file, name="file"),
    path("files/<int:revision_id>/", views.staff_file, name="staff-file"),
]
