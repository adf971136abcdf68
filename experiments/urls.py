from django.urls import path

from experiments.views import manage, review

app_name = "experiments"
urlpatterns = [
    path("", manage.experiment_list, name="list"),
    path("new/", manage.edit, name="create"),
    path("new/preview/", manage.start_preview, name="preview-new"),
    path("import/", manage.import_file, name="import"),
    path("previews/<uuid:preview_id>/", manage.preview, name="preview"),
    path("<int:experiment_id>/", manage.detail, name="detail"),
    path("<int:experiment_id>/edit/", manage.edit, name="edit"),
    path("<int:experiment_id>/preview/", manage.start_preview, name="preview-edited"),
    path("<int:experiment_id>/run/", manage.start, name="start"),
    path("<int:experiment_id>/duplicate/", manage.duplicate, name="duplicate"),
    path("<int:experiment_id>/archive/", manage.archive, name="archive"),
    path("<int:experiment_id>/delete/", manage.delete, name="delete"),
    path("<int:experiment_id>/watch/", manage.watch, name="watch"),
    path("<int:experiment_id>/export/", manage.export, name="export"),
    path("runs/<uuid:run_id>/<int:position>/", review.show, name="review"),
    path("runs/<uuid:run_id>/<int:position>/decide/", review.decide, name="decide"),
    path("runs/<uuid:run_id>/<int:position>/confirm/", review.confirm, name="confirm"),
    path("runs/<uuid:run_id>/<int:position>/code.<slug:language>", review.code, name="code"),
]
