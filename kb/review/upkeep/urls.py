from django.urls import include, path

from kb.review.upkeep import pages

app_name = "upkeep"
urlpatterns = [
    path("", pages.listing, name="due"),
    path("items/<slug:kind>/<str:key>/<int:number>/", pages.charge, name="charge"),
    path("items/<slug:kind>/<str:key>/<int:number>/confirm/", pages.confirm, name="confirm"),
    # By name, since that page reads documents, which are in a layer above.
    path("passages/", include("kb.curated_qa.urls")),
]
