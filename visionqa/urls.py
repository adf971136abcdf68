from django.urls import include, path

from visionqa import api, leaving, views
from visionqa.runs.views import status_page

handler404 = api.not_found
handler500 = views.server_error

urlpatterns = [
    path("", views.home, name="home"),
    path("all/", views.home, {"is_everywhere": True}, name="everywhere"),
    path("healthz", views.health, name="health"),
    path("status/", status_page, name="status"),
    path("api/v1/", api.urls()),
    path("", include("visionqa.projects.urls")),
    path("projects/<int:project_id>/leave/", leaving.leave, name="leave"),
    path("projects/<int:project_id>/members/<int:member_id>/remove/", leaving.remove, name="remove-member"),
    path("runs/", include("visionqa.runs.urls")),
    path("defects/", include("visionqa.defects.urls")),
    path("", include("visionqa.reports.urls")),
    path("", include("visionqa.cost.urls")),
    path("experiments/", include("experiments.urls")),
    path("crawls/", include("crawls.urls")),
]
