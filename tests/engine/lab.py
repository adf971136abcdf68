"""Runs variations against pages on a loopback server, capturing each page's control only once."""

import io
from pathlib import Path

from PIL import Image

from visionqa.engine.inspection import capture_control, inspect_variation
from visionqa.engine.trial import Code, Site, Treatment
from visionqa.engine.viewports import Viewport

DESKTOP = Viewport(width=900, height=600)
PHONE = Viewport(width=375, height=600, device="phone")
SHOP = (Path(__file__).parent / "shop.html").read_text()


def png(colour, size=(200, 100)):
    image = Image.new("RGB", size, colour)
    image.paste("#64748b", (size[0] - 20, 0, size[0], 20))
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def page(body, css="", head=""):
    return (
        f"<!doctype html><meta charset=utf-8>{head}<style>body{{margin:0;font:16px/1.5 Arial}}{css}</style><body>{body}"
    )


def add(html, to="body", where="beforeend"):
    """A script that inserts markup, and that can safely run twice."""
    return (
        f"if (!window.added) document.querySelector('{to}').insertAdjacentHTML('{where}', `{html}`); window.added = 1;"
    )


class Lab:
    def __init__(self, server):
        self.server = server
        self._controls = {}
        server.add("/dark.png", png("#111827"))
        server.add("/photo.png", png("#111827", (600, 400)))
        server.add("/light.png", png("#f1f5f9"))

    def control(self, html=SHOP, viewports=(DESKTOP,), **options):
        key = (html, tuple(viewports), repr(options))
        if key not in self._controls:
            url = self.server.add(f"/page-{len(self.server.pages)}", html)
            site = Site(url=url, viewports=list(viewports), **options)
            self._controls[key] = site, capture_control(site)
        return self._controls[key]

    def run(
        self,
        css="",
        js="",
        *,
        html=SHOP,
        expect=(),
        request="",
        viewports=(DESKTOP,),
        shared=(),
        only_at_rest=True,
        **options,
    ):
        """Most tests are about one look at the page, and trying its controls would only take time."""
        site, control = self.control(html, viewports, **options, **dict(shared))
        return inspect_variation(
            site,
            control,
            Treatment(request=request, code=Code(css=css, js=js), expect=list(expect)),
            only_at_rest=only_at_rest,
        )


def checks(inspection):
    return [defect.check for defect in inspection.defects]


def said(inspection):
    return [finding.description for finding in (*inspection.defects, *inspection.review)]
