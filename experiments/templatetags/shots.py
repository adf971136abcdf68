from django import template

from experiments.running.shots import Shot
from visionqa.engine.viewports import browser_names, in_browser

register = template.Library()
register.filter(browser_names)
register.filter(in_browser)


@register.filter
def screen_size(shot: Shot) -> list[str]:
    """The width and height of the viewport, which is all that a frame of its filmstrip shows."""
    return shot["viewport"].split("x")
