import base64
import io
from datetime import timedelta

from django.utils import timezone
from PIL import Image

from experiments.editing import previews
from experiments.models import Experiment
from tests.support.site import Reply
from tests.web.samples import CLEAN, SPEC
from tests.web.test_form import typed
from visionqa.engine.preview import queried_selectors
from visionqa.runs import tasks
from visionqa.runs.models import Run

PAGE = """<!doctype html><title>Shop</title><body style="margin: 0; height: 2000px">
<ul id="list"><li>One<li>Two<li hidden>Three</ul><a class="buy" href="#">Buy</a>
<script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<p class=late>Late"), 900)</script>"""
CSS = "ul { li { color: red } } @media print { .buy:hover::after { color: red } } .gone { top: 0 } a:nope { top: 0 }"
NEW = "/experiments/new/preview/"


def test_a_half_written_form_is_previewed_with_its_credentials_and_nothing_is_saved(signed_in, owner, site):
    draft = {
        "css": CSS,
        "js": "document.getElementById('list').remove()",
        "expect-selector": ".late",
        "expect-text": "x",
    }
    data = typed(draft, name="", url=site.add("/", PAGE), **{"access-cookies": "id=hunter2"})
    address = signed_in.post(NEW, data).url
    assert "Waiting for a worker" in signed_in.get(address).text

    tasks.take_jobs()
    run = Run.including_transient.get()
    preview = previews.get(owner, run.pk)
    ((_, matches),) = preview.result["matches"]
    assert {match["selector"]: (match["count"], match["visible"]) for match in matches} == {
        "ul": (1, 1),
        "ul li": (3, 2),
        ".buy:hover::after": (1, 1),
        ".gone": (0, 0),
        "a:nope": (None, 0),
        '[id="list"]': (1, 1),
        ".late": (1, 1),
    }
    width, height = Image.open(io.BytesIO(base64.b64decode(preview.result["image"].partition(",")[2]))).size
    assert (width, height >= 2000) == (1280, True)
    assert "3 matches, 2 visible" in signed_in.get(address).text
    assert "hunter2" in str(site.requests[0].headers)
    assert not run.secrets
    assert signed_in.get(run.get_absolute_url()).status_code == 404
    assert not Experiment.objects.exists()


def test_a_page_that_cannot_be_opened_says_why(client, api_key, site):
    spec = SPEC | {"url": site.add("/", Reply("No", status=404))}
    started = client.post("/api/v1/experiments/previews", spec, "application/json", headers=api_key).json()
    tasks.take_jobs()
    assert "HTTP 404" in client.get(f"/api/v1/experiments/previews/{started['id']}", headers=api_key).json()["error"]


def test_a_preview_with_a_bad_address_or_no_worker_says_so(signed_in):
    assert "Page address: must be an http" in signed_in.post(NEW, typed(CLEAN, url="file:///page.html")).text
    address = signed_in.post(NEW, typed(CLEAN, url=SPEC["url"])).url
    Run.including_transient.update(created_at=timezone.now() - timedelta(days=1))
    assert "No worker took" in signed_in.get(address).text
    signed_in.post(NEW, typed(CLEAN, url=SPEC["url"]))
    assert signed_in.get(address).status_code == 404


def test_only_selectors_that_a_script_spells_out_are_counted():
    script = r"""$('a[href="#"]'); $("<b>new</b>"); waitForElement(`.${kind}`); waitForElement( ".md\\:flex", go);
    document.querySelector('.row-' + number)"""
    assert list(queried_selectors(script)) == ['a[href="#"]', r".md\:flex"]
