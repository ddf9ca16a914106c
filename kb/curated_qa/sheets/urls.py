from django.urls import path

from kb.curated_qa.sheets import views

app_name = "sheets"
urlpatterns = [
    path("import/", views.import_, name="import"),
    path("import/<uuid:upload_id>/", views.preview, name="preview"),
    path("import/<uuid:upload_id>/confirm/", views.confirm, name="confirm"),
    path("export/", views.export, name="export"),
]
