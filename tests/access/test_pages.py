"""Visits every page in a browser, and runs axe-core and our own checks on it."""

import asyncio
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.async_playwright import Axe
from django.conf import settings
from django.urls import resolve

from visionqa.engine.audit import audit_page
from visionqa.engine.browser import engines
from visionqa.engine.browser.options import Access, BrowserOptions
from visionqa.engine.browser.tab import open_tab
from visionqa.engine.viewports import NAMED_VIEWPORTS
from visionqa.projects import accounts

LOOKS = {
    "light desktop": {"color_scheme": "light", "viewport": NAMED_VIEWPORTS["desktop"]},
    "dark phone": {"color_scheme": "dark", "viewport": NAMED_VIEWPORTS["phone"]},
}
SWAGGER = "/api/v1/docs"
PATIENCE_MS = 120_000


def pages(world, client):
    """One rule for each different whole page."""
    found = {}
    for rule in world.rules():
        if rule.method == "GET" and not rule.url.startswith("/api/"):
            response = client.get(rule.url)
            is_whole = b"</html>" in response.getvalue() and "attachment" not in response.get("Content-Disposition", "")
            if is_whole or response.status_code == 302:
                templates = frozenset(template.name for template in response.templates)
                found.setdefault((resolve(urlsplit(rule.url).path).route, templates), rule)
    return list(found.values())


async def open_page(server, faults, session="", color_scheme="light", viewport=NAMED_VIEWPORTS["desktop"]):
    """The page as the engine has it, and Playwright's beneath it, which axe-core needs."""
    access = Access(cookies={settings.SESSION_COOKIE_NAME: session} if session else {})
    tab = await open_tab(BrowserOptions(color_scheme=color_scheme, access=access), viewport, [server])
    page = tab.page._page
    page.set_default_timeout(PATIENCE_MS)

    async def refuse(route):
        faults.append(f"{page.url}: asked for {route.request.url}")
        await route.abort()

    await page.route(lambda url: not url.startswith(f"{server}/"), refuse)
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(f"{page.url}: {line.text}"))
    return tab


async def examine(tab, url, picture):
    page = tab.page._page
    await page.goto(url)
    if await page.locator("xss-probe").count():
        yield "markup did not stay text"
    if await page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield "scrolls sideways"
    for violation in (await Axe().run(page)).response["violations"]:
        yield f"axe {violation['id']} at {[node['target'] for node in violation['nodes'][:3]]}"
    audit = await audit_page(tab.page)
    picture.write_bytes(audit.screenshot or await page.screenshot(full_page=True))
    for defect in audit.defects:
        yield f"{defect.type} at {defect.selector}: {defect.description}"


@pytest.mark.django_db(transaction=True)
def test_every_page_passes_axe_and_our_own_checks(live_server, world, client, tmp_path):
    """Leaves a picture of each page in `tmp_path`."""
    world.owner.is_superuser = True
    world.owner.save()
    client.force_login(world.owner)
    rules, session, faults = pages(world, client), client.session.session_key, []

    async def tour(name, look):
        member, stranger = [await open_page(live_server.url, faults, key, **look) for key in (session, "")]
        for rule in rules:
            picture = tmp_path / f"{name}{rule.url.partition('?')[0].replace('/', '-')[:80]}.png"
            async for fault in examine(
                stranger if rule.role == "anyone" else member, live_server.url + rule.url, picture
            ):
                faults.append(f"{rule.url} ({name}): {fault}")
        await member.close()
        await stranger.close()

    async def tours():
        await asyncio.gather(*(tour(name, look) for name, look in LOOKS.items()))

    engines.run(tours())
    assert len(rules) > 20
    assert not faults, "\n".join(faults)


def test_the_api_reference_works_offline_under_the_policy(live_server):
    faults = []

    async def read():
        tab = await open_page(live_server.url, faults)
        page = tab.page._page
        await page.goto(live_server.url + SWAGGER)
        await page.get_by_text("List Runs").click()
        await page.get_by_role("button", name="Try it out").click()
        await page.get_by_role("button", name="Execute").click()
        await page.locator(".live-responses-table").get_by_text("401").wait_for()
        await tab.close()

    engines.run(read())
    assert not faults


@pytest.mark.django_db(transaction=True)
def test_the_header_leads_to_another_projects_model(live_server, signed_in, owner, tmp_path):
    accounts.create_project("Blog", owner)
    session, faults = signed_in.session.session_key, []

    async def switch():
        tab = await open_page(live_server.url, faults, session, **LOOKS["dark phone"])
        page = tab.page._page
        await page.goto(f"{live_server.url}/runs/")
        await page.get_by_role("button", name="Project: Shop").click()
        await page.screenshot(path=tmp_path / "menu.png")
        faults.extend((await Axe().run(page)).response["violations"])
        await page.get_by_role("button", name="Blog").click()
        await page.get_by_role("button", name="Project: Blog").click()
        await page.get_by_role("link", name="Project settings").click()
        await page.get_by_role("link", name="Model").click()
        await page.wait_for_load_state()
        await page.get_by_label("Provider").select_option("gemini")
        await page.locator("[name=model][placeholder^=gemini]").wait_for()
        await tab.close()

    engines.run(switch())
    assert not faults
