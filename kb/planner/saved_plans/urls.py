from django.urls import path

from kb.planner.saved_plans import views

app_name = "workflows"
urlpatterns = [path("agents/<str:slug>/workflows/<uuid:turn_id>/", views.save, name="save")]
