from django import template

from experiments.running.shots import Shot

register = template.Library()


@register.filter
def screen_size(shot: Shot) -> list[str]:
    """The width and height of the viewport, which is all that a frame of its filmstrip shows."""
    return shot["viewport"].split("x")
