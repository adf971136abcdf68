"""Requests that would count our visit in a site's figures, or let a live test change the page. `*` is a wildcard."""

import re
from collections.abc import Iterable
from functools import cache

# Only where events are sent. The libraries still load, so that it can be seen whether tracking fires.
ANALYTICS = (
    "/g/collect", "/j/collect", "/r/collect", "/mp/collect", "/ccm/collect", "/collect?",
    "google-analytics.com*/collect", "analytics.google.com",
    "stats.g.doubleclick.net", "googleads.g.doubleclick.net", "/pagead/*conversion",
    "facebook.com/tr?", "facebook.com/tr/", "bat.bing.com/action", "clarity.ms/collect", "px.ads.linkedin.com",
    "analytics.tiktok.com/api", "ct.pinterest.com/v3", "api.segment.io/v1", "mixpanel.com/track", "mixpanel.com/engage",
    "amplitude.com/2/httpapi", "amplitude.com/batch", "heapanalytics.com/h?", "posthog.com/e/", "posthog.com/i/v0/e",
    "plausible.io/api/event", "/matomo.php", "/piwik.php", "/b/ss/", "adobedc.net/ee/", "hotjar.io", "in.hotjar.com",
    "monorail-edge.shopifysvc.com", "/.well-known/shopify/monorail", "fullstory.com/rec/",
)  # fmt: skip
# A preview URL needs its platform's snippet, but must not count in the test's own results either.
PLATFORM_EVENTS = (
    "logx.optimizely.com", "metrics.convertexperiments.com", "logs.convertexperiments.com",
    "dev.visualwebsiteoptimizer.com*.gif", "dev.visualwebsiteoptimizer.com*/events/", "collect.wingify.net",
    "ariane.abtasty.com",
)  # fmt: skip
# Not the vendors' whole domains, which also serve the images that were uploaded for a variation.
PLATFORM_SNIPPETS = (
    "cdn.optimizely.com/js/", "cdn.optimizely.com/public/", "cdn.optimizely.com/datafiles/",
    "cdn-pci.optimizely.com/js/", "cdn-pci.optimizely.com/public/", "optimizely-edge.com",
    "convertexperiments.com/js/", "convertexperiments.com/v1/js/", "convertexperiments.com/api/",
    "dev.visualwebsiteoptimizer.com", "edge.wingify.net", "try.abtasty.com",
)  # fmt: skip


def matches(url: str, patterns: Iterable[str]) -> bool:
    return any(_compiled(pattern).search(url) for pattern in patterns)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    first, *rest = pattern.split("*")
    return re.compile(re.escape(first) + "".join(f"(?>.*?{re.escape(part)})" for part in rest))
