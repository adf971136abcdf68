from django.urls import path

from crawls import views

app_name = "crawls"
urlpatterns = [
    path("", views.crawl_list, name="list"),
    path("new/", views.create, name="create"),
    path("<uuid:run_id>/again/", views.create, name="again"),
    path("<uuid:run_id>/repeat/", views.repeat, name="repeat"),
    path("<uuid:run_id>/watch/", views.watch, name="watch"),
    path("<uuid:run_id>/forget/", views.forget, name="forget"),
    path("watched/<int:watch_id>/stop/", views.stop_watching, name="stop-watching"),
    path("<uuid:run_id>/screens/<int:number>/", views.screen, name="screen"),
    path("<uuid:run_id>/screens/<int:number>/read/", views.read_text, name="read-text"),
]
