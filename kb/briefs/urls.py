from django.urls import path

from kb.briefs import review_page, views

app_name = "briefs"
urlpatterns = [
    path("", views.briefs, name="briefs"),
    path("new/<str:slug>/", views.new, name="new"),
    path("new/<str:slug>/like/<int:like>/", views.new, name="again"),
    path("<int:pk>/", views.brief, name="brief"),
    path("<int:pk>/review/", review_page.review, name="review"),
    path("<int:pk>/accept/", views.accept, name="accept"),
    path("<int:pk>/withdraw/", views.withdraw, name="withdraw"),
    path("<int:pk>/export.<str:suffix>", views.export, name="export"),
]
