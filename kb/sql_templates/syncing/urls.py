from django.urls import path

from kb.sql_templates.syncing import connection_pages, layer_pages

app_name = "sources"
urlpatterns = [
    path("<str:key>/tables/", layer_pages.tables, name="tables"),
    # A table's name can hold any character, so it goes in the query string.
    path("<str:key>/table/", layer_pages.table, name="table"),
    path("<str:key>/<int:number>/account/", connection_pages.account, name="account"),
    path("<str:key>/<int:number>/sync/", connection_pages.sync, name="sync"),
    path("<str:key>/<int:number>/sync/progress/", connection_pages.progress, name="progress"),
]
