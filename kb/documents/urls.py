from django.urls import path

from kb.documents import views
from kb.documents.console import approving, upload_pages

app_name = "documents"
urlpatterns = [
    path("cited/<str:agent>/<int:revision_id>/", views.citation, name="citation"),
    path("cited/<str:agent>/<int:revision_id>/file/", views.cited_file, name="file"),
    path("cited/<str:agent>/<int:revision_id>/pages/<int:number>/", views.cited_page, name="page"),
    path("files/<int:revision_id>/", views.staff_file, name="staff-file"),
    path("files/<int:revision_id>/pages/<int:number>/", views.staff_page, name="staff-page"),
    path("upload/", upload_pages.upload, name="upload"),
    path("upload/<uuid:name>/", upload_pages.uploaded, name="uploaded"),
    path("approve/", approving.approve_many, name="approve"),
]
