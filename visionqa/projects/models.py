"""Who may see and do what: projects, their members, their keys and their model."""

from django.conf import settings
from django.db import models

from visionqa.projects.sealed import Sealed, SealedField


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Project(models.Model):
    name = models.CharField(max_length=100)
    monthly_budget_usd = models.FloatField(null=True, blank=True)  # null for no limit
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Logo(models.Model):
    """Shown to clients. It is kept as a `data:` address, which pages, reports and backups can all hold as it is."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="logo")
    url = models.TextField()

    def __str__(self) -> str:
        return f"Logo of {self.project}"


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    chosen_at = models.DateTimeField(null=True, blank=True)  # the latest is the project that the user is working in

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class ApiKey(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="api_keys")
    name = models.CharField(max_length=100)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.EDITOR)
    prefix = models.CharField(max_length=12)  # enough of the key for its owner to recognise it
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"


class Invitation(models.Model):
    """Deleted by its first use."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    name = models.CharField(max_length=100)  # whom it is meant for, as a reminder to the owners
    role = models.PositiveSmallIntegerField(choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    created_with = models.ForeignKey(ApiKey, models.CASCADE, null=True, blank=True, related_name="invitations")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation for {self.name}"


class ModelSetup(models.Model):
    """The model that an owner chose in the browser. What is empty takes the provider's default."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="model_setup")
    provider = models.CharField(max_length=20, blank=True)  # a preset's name, or empty for any other server
    base_url = models.CharField(max_length=500, blank=True)
    model = models.CharField(max_length=200, blank=True)
    crawl_model = models.CharField(max_length=200, blank=True)
    secret = SealedField(default=Sealed, blank=True)  # holds `api_key`

    def __str__(self) -> str:
        return self.model or self.provider


class ModelPrice(models.Model):
    """Dollars for a million tokens, in place of the list price."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="prices")
    model = models.CharField(max_length=200)
    input = models.FloatField()
    output = models.FloatField()

    class Meta:
        ordering = ["model"]
        constraints = [models.UniqueConstraint(fields=["project", "model"], name="one_price")]

    def __str__(self) -> str:
        return f"Price of {self.model}"


class SignInLink(models.Model):
    """Deleted by its first use."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class Submission(models.Model):
    """A form that has been sent, by which `once` knows a repeat."""

    digest = models.CharField(max_length=64, primary_key=True)
    answer = models.TextField(blank=True)  # encrypted, and empty until there is one
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.digest
