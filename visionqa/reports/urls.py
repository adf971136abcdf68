from django.urls import path

from visionqa.reports import public, views

app_name = "reports"
urlpatterns = [
    path("runs/<uuid:run_id>/share/", views.sharing, name="sharing"),
    path("runs/<uuid:run_id>/report.<slug:extension>", views.export, name="export"),
    path("shares/<int:share_id>/revoke/", views.revoke, name="revoke"),
    path("shared/<slug:token>/", public.report, name="shared"),
    path("shared/<slug:token>/images/<str:name>", public.image, name="shared-image"),
    path("shared/<slug:token>/report.<slug:extension>", public.export, name="shared-export"),
    path("projects/<int:project_id>/webhooks/", views.webhook_list, name="webhooks"),
    path("webhooks/<int:webhook_id>/test/", views.test_webhook, name="test-webhook"),
    path("deliveries/<int:delivery_id>/resend/", views.resend, name="resend"),
    path("webhooks/<int:webhook_id>/remove/", views.remove_webhook, name="remove-webhook"),
]
