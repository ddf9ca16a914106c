from django.urls import path

from kb.records.pages import events, history, keeping, mine, receipts

app_name = "records"
urlpatterns = [
    path("console/audit/events.<slug:suffix>", events.export, name="export-events"),
    path("console/audit/events/<slug:chain>/<int:number>/", events.event, name="event"),
    path("console/audit/receipts/", receipts.receipts, name="receipts"),
    path("console/audit/receipts.<slug:suffix>", receipts.export, name="export-receipts"),
    path("console/audit/receipts/<uuid:receipt_id>/", receipts.receipt, name="receipt"),
    path("console/audit/history/", history.history, name="history"),
    path("console/audit/history.<slug:suffix>", history.export, name="export-history"),
    path("console/audit/retention/", keeping.retention, name="retention"),
    path("console/audit/holds/", keeping.holds, name="holds"),
    path("console/audit/holds/<int:hold_id>/release/", keeping.release, name="release"),
    path("my/questions/", mine.mine, name="mine"),
    path("my/questions.<slug:suffix>", mine.export, name="export-mine"),
    path("my/questions/delete/", mine.delete, name="delete-mine"),
    path("my/conversations/<uuid:conversation_id>/", mine.conversation, name="conversation"),
    path("my/conversations/<uuid:conversation_id>/delete/", mine.delete, name="delete-conversation"),
]
