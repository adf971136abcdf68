"""Which requests are events or snippets, and which are the site's own."""

import pytest

from visionqa.engine import blocklist

EVENTS = """
    region1.google-analytics.com/g/collect?v=2  www.google-analytics.com/r/collect?v=1  stats.shop.test/g/collect?v=2
    shop.test/collect?v=1&tid=UA-1  www.facebook.com/tr/?id=1  www.googleadservices.com/pagead/conversion/1/?label=a
    adobedc.demdex.net/ee/v1/interact?configId=1  edge.adobedc.net/ee/irl1/v1/collect?configId=1
    shop.test/ee/v1/interact?configId=1  data.shop.test/ee/or2/v1/interact  shop.test/edge/v1/interact?configId=1
    metrics.shop.test/b/ss/suite/1/JS-2.22.0/s123?AQB=1  api.segment.io/v1/t  events.eu1.segmentapis.com/v1/p
    eu.i.posthog.com/s/  us.i.posthog.com/e/  shop.test/ingest/i/v0/e/  shop.test/ingest/s/?compression=gzip-js&ver=1.2
    api-eu.mixpanel.com/record/?seq=0  api-js.mixpanel.com/groups/  shop.test/mp/track/?verbose=1&ip=1
    shop.test/mp/record/?seq=0&replay_id=1  api.eu.amplitude.com/2/httpapi  us-east-1.gb-ingest.com/track?client_key=1
"""
OWN = """
    shop.test/r/collections/tea  shop.test/g/collectibles.json  shop.test/collect?store=3  shop.test/b/ss/shirts
    shop.test/img/r/collect.png  shop.test/search?q=analytics.google.com/  shop.test/go?to=/g/collect  shop.test/s/?q=a
    shop.test/logos/hotjar.io.svg  nothotjar.io/app.js  shop.test/track/?order=5  shop.test/ee/tooted  shop.test/e/
    www.googleadservices.com/pagead/conversion_async.js  us-assets.i.posthog.com/static/array.js
    us.i.posthog.com/flags/?v=2&ver=1.2  cdn.growthbook.io/api/features/key  www.facebook.com/travel
"""


@pytest.mark.parametrize("address", EVENTS.split() + OWN.split())
def test_events_are_told_from_a_sites_own_addresses(address):
    assert blocklist.is_event(f"https://{address}", "GET", "") == (address in EVENTS.split())


@pytest.mark.parametrize(
    ("path", "event", "own"),
    [
        ("/ingest/e/", "\x1f\x8b", "q=tea"),
        ("/ingest/s/", '[{"properties":{"distinct_id":"1"}}]', '{"query":"tea"}'),
        ("/segment/v1/t", '{"anonymousId":"1"}', '{"id":1}'),
        ("/api/event", '{"n":"pageview","u":"https://shop.test/"}', '{"name":"Tea tasting"}'),
    ],
)
def test_an_event_that_goes_by_way_of_the_site_is_known_by_its_body(path, event, own):
    assert [blocklist.is_event(f"https://shop.test{path}", "POST", body) for body in (event, own)] == [True, False]


@pytest.mark.parametrize(
    ("address", "snippet", "event"),
    [
        ("cdn-4.convertexperiments.com/v1/js/1-2.js", True, False),
        ("2.metrics.convertexperiments.com/v1/track/1/2", False, True),
        ("cdn-3.convertexperiments.com/uf/1/2/hero.png", False, False),
        ("cdn.optimizely.com/public/1/s/shop.js", True, False),
        ("eu.logx.optimizely.com/v1/events", False, True),
        ("cdn.optimizely.com/img/1/hero.png", False, False),
        ("dev.visualwebsiteoptimizer.com/j.php?a=1", True, False),
        ("collect.wingify.net/ee.gif?a=1", False, True),
        ("useruploads.visualwebsiteoptimizer.com/useruploads/1/images/hero.gif", False, False),
        ("try.abtasty.com/1.js", True, False),
        ("ariane.abtasty.com/", False, True),
        ("editor-assets.abtasty.com/1/hero.jpg", False, False),
    ],
)
def test_snippets_and_events_are_blocked_but_a_variations_images_are_not(address, snippet, event):
    assert blocklist.matches(address, blocklist.PLATFORM_SNIPPETS) == snippet
    assert blocklist.matches(address, blocklist.PLATFORM_EVENTS) == event
