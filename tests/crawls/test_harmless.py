"""Apps that would be harmed by a crawl that trusted links, loads and whatever looks like a sign-in."""

import pytest

from tests.crawls import apps
from tests.crawls.fake_app import FakeApp, Widget, explore, text_field
from tests.crawls.support import ACCOUNT, crawl, page, redirect
from visionqa.engine.controls.forms import find_forms
from visionqa.engine.controls.tree import Role


def test_an_app_routed_by_its_query_is_covered_and_its_writing_links_are_left(site):
    url, harm = apps.build_help_desk(site)
    log = crawl(url, **ACCOUNT)

    assert harm == []
    assert log.titles == sorted(["Welcome", *(title for title, _ in apps.DESK_PAGES.values())])
    assert (log.stop_reason, log.defects) == ("explored", [])


def test_a_single_page_app_gets_no_retried_or_deferred_write_and_no_second_sign_in(site):
    url, harm = apps.build_board(site)
    log = crawl(url, **ACCOUNT)

    assert harm == []
    assert log.titles == ["Hello", "find", "mail", "mail", "report", "tasks"]
    assert (log.stop_reason, log.defects) == ("explored", [])


def test_a_link_is_not_redirected_to_a_sign_out_or_out_of_scope(site):
    elsewhere = site.origin.replace("127.0.0.1", "localhost") + "/partner"
    for name, to in {"a": "/logout", "b": "/private", "c": elsewhere, "d": "/new"}.items():
        site.add(f"/{name}", redirect(to))
    site.add("/new", page("Moved", "<p>Here</p>"))
    log = crawl(
        site.add("/", page("Home", " ".join(f"<a href=/{name}>{name}</a>" for name in "abcd"))), exclude=["/private"]
    )

    assert not {"/logout", "/private", "/partner"} & {request.path for request in site.requests}
    assert (log.titles, log.withheld, log.defects) == (["Home", "Moved"], {"a": "sign_out"}, [])


@pytest.mark.parametrize(
    ("heading", "has_password", "button", "signs_in"),
    [
        ("Welcome", True, "Let me in", True),
        ("Sign in", False, "Next", True),
        ("Account", True, "Change email", False),
        ("Add a user", True, "Done", False),
        ("Newsletter", False, "Anmelden", False),
        ("Sign in", False, "Email me a login link", False),
        ("Forgot your login?", False, "Continue", False),
    ],
)
def test_a_form_that_only_looks_like_a_sign_in_is_none(heading, has_password, button, signs_in):
    fields = [text_field("Email"), *[text_field("Password", password=True)] * has_password]
    app = FakeApp(home=[Widget(heading, type=Role.HEADING), *fields, Widget(button, traits={"submits": True})])
    app.stack = ["home"]

    assert {form.signs_in for form in find_forms(app.observe()).values()} == {signs_in}


def test_without_a_guard_a_button_that_acts_at_once_is_left():
    app = FakeApp(home=[Widget("Like"), Widget("Mark as read"), Widget("Followers")])

    assert explore(app).withheld == {"Like": "writes", "Mark as read": "writes"}
    assert app.clicked() == ["Followers"]


def test_any_answer_but_no_to_a_destructive_question_is_left():
    class Asking(FakeApp):
        def observe(self):
            seen = super().observe()
            seen.root.type = Role.DIALOG
            return seen

    app = Asking(home=[Widget("Erase this note?", type=Role.TEXT), Widget("Do it"), Widget("No")])

    assert explore(app).withheld == {"Do it": "destructive"}
    assert app.clicked() == ["No"]
