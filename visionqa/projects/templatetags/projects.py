"""What the page's header shows."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from visionqa.projects import access

register = template.Library()

SECTIONS = {
    "Experiments": "experiments:list",
    "Crawls": "crawls:list",
    "Runs": "runs:list",
    "Defects": "defects:list",
}


@register.simple_tag
def project_menu(request: HttpRequest) -> dict[str, Any]:
    user = access.user_of(request)
    current = access.current_project(user)
    shown = access.opened_project(user) or current
    return {
        "shown": shown,
        "is_elsewhere": shown != current,  # so the header's links must switch to it
        "links": _links(request, shown.pk if shown else None),
        "projects": access.projects(user),
        "may_create": access.may_create_projects(user),
    }


def _links(request: HttpRequest, project_id: int | None) -> list[tuple[str, str, bool]]:
    """Each label and address, and whether the page belongs there."""
    match = request.resolver_match
    app, view, named = (match.app_name, match.view_name, match.kwargs) if match else ("", "", {})
    links = [(label, reverse(name), name.startswith(f"{app}:")) for label, name in SECTIONS.items()]
    if project_id:
        links.append(("Cost", reverse("cost:overview"), view == "cost:overview"))
        links.append(("Settings", reverse("projects:members", args=[project_id]), "project_id" in named))
    return links
