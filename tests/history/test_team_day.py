"""A team's whole round, on the real server and in a real browser."""

import json

from playwright.sync_api import expect

from tests.web.samples import PAGE, SPEC, UNREADABLE

TERMS = '<p class="terms" style="color: #222">Returns within thirty days</p>'
FAINT_TERMS = " .terms { color: #eee !important }"
LIGHT_WORDS = " .offer { color: #fff !important }"


def test_run_review_dismiss_fix_regress_share_and_revoke(install, site, tmp_path):
    url = site.add("/", PAGE + TERMS)

    def spec(css):
        return SPEC | {"url": url, "variations": [UNREADABLE | {"css": UNREADABLE["css"] + css}]}

    def exit_code(css):
        (tmp_path / "experiment.json").write_text(json.dumps(spec(css)))
        return install.run("check", tmp_path / "experiment.json", "--no-fix").returncode

    server = install.serve("--no-demo")
    experiment = server.api("/experiments", spec(FAINT_TERMS))
    with server.page() as page:
        page.goto(f"{server.url}/projects/1/webhooks/")
        page.get_by_label("Address").fill(site.add("/hook", "ok"))
        page.get_by_role("button", name="Add webhook").click()
        expect(page.locator("#secret")).to_contain_text("whsec_")

        page.goto(experiment["url"])
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("#history")).to_contain_text("2 new")
        page.get_by_role("link", name="Review Dark").first.click()
        page.get_by_role("button", name="Reject").click()
        expect(page.get_by_role("list", name="Decisions")).to_contain_text("Rejected")

        page.get_by_role("link", name="Defects", exact=True).click()
        terms, offer = (page.get_by_role("row").filter(has_text=words) for words in ("Returns within", "Free delivery"))
        terms.get_by_role("checkbox").check()
        page.get_by_label("Reason for dismissing").fill("Legal asked for this grey")
        page.get_by_role("button", name="Dismiss", exact=True).click()
        expect(terms).to_contain_text("Dismissed")
        expect(offer).to_contain_text("Open")  # although the run had a repair for it

        assert exit_code(FAINT_TERMS + LIGHT_WORDS) == 0
        page.reload()
        expect(offer).to_contain_text("Fixed")
        assert exit_code(FAINT_TERMS) == 1
        page.reload()
        expect(terms).to_contain_text("In 3 runs")
        offer.get_by_role("link").click()
        expect(page.locator("#state")).to_have_text("Regressed")
        expect(page.get_by_role("img", name="Where the defect was")).to_have_count(2)

        page.get_by_role("link", name="Run of").first.click()
        page.get_by_role("link", name="Share and export").click()
        page.get_by_role("button", name="Create link").click()
        link = page.get_by_role("link", name="/shared/").inner_text()
        stranger = page.context.browser.new_page()
        with stranger.expect_response("**/images/*") as image:
            stranger.goto(link)
        assert image.value.ok
        expect(stranger.get_by_role("heading", name="Problems were found")).to_be_visible()
        stranger.get_by_text("for developers").click()
        expect(stranger.locator(".finding", has_text="Returns within")).to_contain_text("Dismissed")
        expect(stranger.get_by_role("navigation", name="Main")).to_have_count(0)

        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("The link is revoked")).to_be_visible()
        assert stranger.reload().status == 404

    told = [json.loads(request.body)["data"]["defects"] for request in site.requests if request.path == "/hook"]
    assert [(each["new"], each["fixed"], each["regressed"]) for each in told] == [(2, 0, 0), (0, 1, 0), (0, 0, 1)]
