from django.urls import path

from visionqa.runs import views

app_name = "runs"
urlpatterns = [
    path("", views.run_list, name="list"),
    path("<uuid:run_id>/", views.detail, name="detail"),
    path("<uuid:run_id>/live/", views.live, name="live"),
    path("<uuid:run_id>/cancel/", views.cancel, name="cancel"),
    path("<uuid:run_id>/delete/", views.delete, name="delete"),
    path("<uuid:run_id>/images/<str:name>", views.image, name="image"),
    path("<uuid:run_id>/calls/<int:call_id>/", views.call, name="call"),
]
