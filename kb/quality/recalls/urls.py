from django.urls import path

from kb.quality.recalls import views

app_name = "recalls"
urlpatterns = [
    path("<int:number>/", views.yours, name="yours"),
    path("<slug:kind>/<str:key>/<int:number>/", views.recall, name="recall"),
    path("<slug:kind>/<str:key>/<int:number>/recipients.csv", views.download, name="download"),
]
