"""Requests that would count our visit in a site's figures, or let a live test change the page."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

Pattern = str | re.Pattern[str]  # a string is a user's: any part of an address, with `*` as a wildcard

LONGEST_ADDRESS = 8_000  # that is read


def _places(*places: str, query: str = "") -> re.Pattern[str]:
    """Whole names and whole parts of a path, outside the query: `/r/collect` is not in `/r/collections`."""
    choices = "|".join(
        r"(?<![\w-])" * (place[0] != "/")
        + re.escape(place).replace(r"\*", "[^?]*?")
        + r"(?![\w.-])" * (place[-1] != "/")
        for place in places
    )
    return re.compile(rf"^[^?]*?(?:{choices})" + rf"/?\?(?:.*&)?(?:{query})=" * bool(query))


# Only where events are sent. The libraries still load, so that it can be seen whether tracking fires.
ANALYTICS = (
    _places(
        # On any host, since sites pass these through their own.
        "/g/collect", "/j/collect", "/r/collect", "/mp/collect", "/ccm/collect", "/rmkt/collect", "/pagead/*conversion",
        "/b/ss/*/", "/ee/*v1/interact", "/ee/*v1/collect", "/2/httpapi", "/i/v0/e", "/i/v1/logs", "/i/v1/metrics",
        "/matomo.php", "/piwik.php", "/com.snowplowanalytics.snowplow/", "/.well-known/shopify/monorail",
        "/_vercel/insights/view", "/_vercel/insights/event", "/cdn-cgi/rum",
        # The services' own hosts.
        "google-analytics.com/*collect", "analytics.google.com/", "stats.g.doubleclick.net/",
        "googleads.g.doubleclick.net/", "fls.doubleclick.net/", "facebook.com/tr", "bat.bing.com/action",
        "bat.bing.net/action", "clarity.ms/collect", "px.ads.linkedin.com/", "analytics.tiktok.com/api",
        "ct.pinterest.com/v3", "adobedc.net/ee/", "demdex.net/ee/", "demdex.net/event", "api.segment.io/v1",
        "segmentapis.com/v1", "mixpanel.com/track", "mixpanel.com/engage", "mixpanel.com/groups", "mixpanel.com/record",
        "amplitude.com/batch", "amplitude.com/sessions/", "amplitude.com/v1/capture", "api.amplitude.com/",
        "heapanalytics.com/h", "heap-api.com/api/capture", "posthog.com/e", "posthog.com/s", "posthog.com/batch",
        "posthog.com/capture", "plausible.io/api/event", "hotjar.io/", "in.hotjar.com/", "fullstory.com/rec/",
        "monorail-edge.shopifysvc.com/", "track.hubspot.com/", "gb-ingest.com/",
    ),
    # Paths that a site may have for itself, so that the query must be a service's too.
    _places("/collect", query="v|tid|pid|t|e|en|ev|event"),
    _places("/v1/interact", "/v1/collect", query="configId"),
    _places("/e", "/s", query="compression|ver"),
    _places("/track", "/engage", "/groups", query="ip|verbose"),
    _places("/record", query="replay_id"),
)  # fmt: skip
# Likewise where only the body tells: the end of the path, and a sign in what is posted to it.
POSTED_EVENTS = (
    (re.compile(r"/[es]/$"), re.compile(r'^\x1f|^$|"distinct_id"')),  # PostHog, compressed or not
    (re.compile(r"/v1/([tpigasb]|track|page|identify|batch)$"), re.compile('"anonymousId"')),  # Segment
    (re.compile(r"/api/event$"), re.compile(r'^\{"n":"')),  # Plausible
)
# A preview URL needs its platform's snippet, but must not count in the test's own results either.
PLATFORM_EVENTS = (
    _places(
        "logx.optimizely.com/", "metrics.convertexperiments.com/", "logs.convertexperiments.com/",
        "dev.visualwebsiteoptimizer.com/*.gif", "dev.visualwebsiteoptimizer.com/*events/", "collect.wingify.net/",
        "ariane.abtasty.com/",
    ),
)  # fmt: skip
# Not the vendors' whole domains, which also serve the images that were uploaded for a variation.
PLATFORM_SNIPPETS = (
    _places(
        "cdn.optimizely.com/js/", "cdn.optimizely.com/public/", "cdn.optimizely.com/datafiles/",
        "cdn-pci.optimizely.com/js/", "cdn-pci.optimizely.com/public/", "optimizely-edge.com/",
        "convertexperiments.com/js/", "convertexperiments.com/v1/js/", "convertexperiments.com/api/",
        "dev.visualwebsiteoptimizer.com/", "edge.wingify.net/", "try.abtasty.com/",
    ),
    _places("/api/web_experiments", query="token"),  # PostHog's
)  # fmt: skip
# On any host, since teams run their own. It also holds a site's feature flags, so it is blocked only for that platform.
GROWTHBOOK_PAYLOAD = re.compile(r"^[^?]*/api/(features|eval)/[\w-]+(\?|$)")


def matches(url: str, patterns: Iterable[Pattern]) -> bool:
    return _matches(url[:LONGEST_ADDRESS], tuple(patterns))


@lru_cache(maxsize=2048)  # each load asks about the same addresses
def _matches(url: str, patterns: tuple[Pattern, ...]) -> bool:
    return any((_compiled(one) if isinstance(one, str) else one).search(url) for one in patterns)


def is_event(url: str, method: str, body: str) -> bool:
    """For an analytics service, on its own host or by way of the site's."""
    path = url.partition("?")[0]
    is_posted = method == "POST" and any(end.search(path) and sign.search(body) for end, sign in POSTED_EVENTS)
    return is_posted or matches(url, ANALYTICS)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    first, *rest = pattern.split("*")
    return re.compile(re.escape(first) + "".join(f"(?>.*?{re.escape(part)})" for part in rest))
