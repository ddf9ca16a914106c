from django.urls import path

from kb.review.desk import views

app_name = "desk"
urlpatterns = [
    path("<int:pk>/", views.card, name="card"),
    path("<int:pk>/decide/", views.decide, name="decide"),
    path("<int:pk>/comment/", views.comment, name="comment"),
    path("<int:pk>/assign/", views.assign, name="assign"),
]
