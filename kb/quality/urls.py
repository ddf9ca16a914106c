from django.urls import path

from kb.quality import views

app_name = "quality"
urlpatterns = [
    path("<str:slug>/accuracy/", views.accuracy, name="accuracy"),
    path("<str:slug>/accuracy/measure/", views.measure, name="measure"),
    path("<str:slug>/accuracy/progress/", views.progress, name="progress"),
    path("<str:slug>/cases/", views.cases, name="cases"),
    path("<str:slug>/cases/new/", views.new_case, name="new-case"),
    path("<str:slug>/cases/<int:number>/remove/", views.remove_case, name="remove-case"),
]
