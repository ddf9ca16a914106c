from django.urls import path

from kb.curated_qa import changes

urlpatterns = [path("<str:key>/<int:number>/", changes.passages, name="passages")]
