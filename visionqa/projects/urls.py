from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from visionqa.projects.views import accounts, members, model, projects

app_name = "projects"
of_a_project = [
    path("", projects.general, name="general"),
    path("logo/", projects.logo, name="logo"),
    path("switch/", projects.switch, name="switch"),
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/role/", members.set_role, name="set-role"),
    path("invitations/<int:invitation_id>/revoke/", members.revoke_invitation, name="revoke-invitation"),
    path("keys/", projects.keys, name="keys"),
    path("keys/<int:key_id>/revoke/", projects.revoke_key, name="revoke-key"),
    path("model/", model.choose, name="model"),
    path("model/test/", model.test, name="test-model"),
    path("model/remove/", model.forget, name="forget-model"),
]
urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="projects/sign_in.html"), name="sign-in"),
    path("sign-in/<str:token>/", accounts.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("join/<str:token>/", members.join, name="join"),
    path("reset/", accounts.AskForReset.as_view(), name="reset"),
    path("reset/<uidb64>/<token>/", accounts.ChoosePassword.as_view(), name="choose-password"),
    path("account/", accounts.account, name="account"),
    path("people/", accounts.people, name="people"),
    path("people/<int:user_id>/reset/", accounts.reset_link, name="reset-link"),
    path("projects/new/", projects.create, name="create"),
    path("projects/<int:project_id>/", include(of_a_project)),
]
