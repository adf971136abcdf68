"""The ways in which a run leaves the dashboard: share links and webhooks."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from visionqa.projects.models import Project
from visionqa.projects.sealed import Sealed, SealedField, UnreadableSecret
from visionqa.runs.models import Run


class Share(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="shares")
    digest = models.CharField(max_length=64, unique=True)  # of the token, to find it by
    token = SealedField(default=Sealed)  # so that an editor can copy the link again
    label = models.CharField(max_length=100, blank=True)
    can_sign_off = models.BooleanField(default=False)
    created_by = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.label or "Share link"

    def get_absolute_url(self) -> str:
        """Empty if the encryption key has changed. The link then still works, and can still be revoked."""
        try:
            return reverse("reports:shared", args=[self.token.open()["token"]])
        except UnreadableSecret:
            return ""

    @property
    def state(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "active"


class Webhook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    name = models.CharField(max_length=100, blank=True)
    host = models.CharField(max_length=300)  # all that is shown of its address, since Slack's path is a credential
    secrets = SealedField(default=Sealed)  # its `url`, and the `secret` that signs
    dashboard_url = models.CharField(max_length=300)  # for links, where no public address is set
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or self.host


class Delivery(models.Model):
    """One message to one webhook. It is saved with the run's closing, so that a crash cannot lose it."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="deliveries")  # null for a test
    message_id = models.CharField(max_length=40)
    body = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)  # null once no attempt is left to make
    delivered_at = models.DateTimeField(null=True, blank=True)
    answer = models.CharField(max_length=300, blank=True)  # how the last attempt ended

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["webhook", "run"], name="one_delivery")]

    def __str__(self) -> str:
        return self.message_id

    @property
    def state(self) -> str:
        return "delivered" if self.delivered_at else "waiting" if self.due_at else "failed"
