"""Addresses: which are in scope, and which are the same page with other data."""

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from visionqa.engine.controls.words import generic

MANY = 10  # this many like things are a collection of data, and fewer are probably a menu
_TOKEN = re.compile(r"(?=.*\d)([0-9a-f-]{8,}|\w{16,})", re.IGNORECASE)
_FILE = re.compile(r"\.(jpe?g|png|gif|webp|svg|pdf|zip|csv|xlsx?|docx?|mp#)$")
_ROUTING = re.compile(r"page|p|r|route|view|screen|section|tab|module|mod|controller|action|act|do", re.IGNORECASE)
_REPEATED = re.compile(r"((?:/[^/]+){1,4}?)\1+(?=/|$)")


def without_anchor(url: str) -> str:
    """`#top` is a place on a page, while `#/a` and `#!a` are pages."""
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) and fragment.strip("/!") else page


def is_id(segment: str) -> bool:
    return bool(re.fullmatch(r"([A-Za-z]{1,4}[-_])?\d+", segment) or _TOKEN.fullmatch(segment))


@lru_cache(maxsize=4096)
def path_of(url: str) -> str:
    """The path, followed by any route in the fragment or, as in index.php?page=orders, in the query."""
    parts = urlsplit(without_anchor(url))
    path = re.sub(r"/index\.\w+$", "", parts.path).rstrip("/")
    named = [value for name, value in parse_qsl(parts.query) if _ROUTING.fullmatch(name) and value[0].isalpha()]
    route = "/".join([*named, parts.fragment.lstrip("!/").partition("?")[0]]).strip("/")
    return unquote(f"{path}/~/{route}" if route else path)


@lru_cache(maxsize=4096)
def template(url: str) -> str:
    """The path without its numbers, ids and repeats: /orders/17/items is /orders/#/items."""
    segments = ("#" if _TOKEN.fullmatch(segment) else generic(segment) for segment in path_of(url).split("/"))
    return _REPEATED.sub(r"\1", "/".join(segments)) or "/"


def _wildcards(pattern: str) -> Iterable[str]:
    segments = pattern.split("/")
    for index in range(len(segments) - 1, 0, -1):
        yield "/".join([*segments[:index], "*", *segments[index + 1 :]])


class Families:
    """Learns that /products/blue-shirt and /products/red-hat are one kind of page, from seeing many such links."""

    def __init__(self) -> None:
        self._members: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._known: set[str] = set()
        self._in_menus: set[str] = set()  # a page that has a place in a menu is no piece of data

    def learn(self, url: str, shape: str, *, in_menu: bool) -> None:
        pattern = template(url)
        if in_menu:
            self._in_menus.add(pattern)
            return
        for wildcard in _wildcards(pattern):
            if wildcard not in self._known:
                members = self._members[shape, wildcard]
                members.add(pattern)
                # A site's main pages differ only in their first segment too, so that takes more evidence.
                if len(members) >= (3 * MANY if wildcard == "/*" else MANY):
                    self._known.add(wildcard)

    def kind_of_page(self, url: str) -> str:
        pattern = template(url)
        if pattern in self._in_menus:
            return pattern
        if file := _FILE.search(pattern):
            return f"{pattern.rpartition('/')[0]}/*{file[0]}"
        return next((wildcard for wildcard in _wildcards(pattern) if wildcard in self._known), pattern)


def matches(url: str, patterns: Iterable[str]) -> bool:
    """A pattern is the start of a path or of a whole address, and `*` in it stands for anything."""
    parts = urlsplit(url)
    local = url.removeprefix(f"{parts.scheme}://{parts.netloc}") or "/"
    globs = (re.sub(r"[?\[]", r"[\g<0>]", pattern) + "*" for pattern in patterns)
    return any(fnmatchcase(text, glob) for glob in globs for text in (url, local, unquote(local), local[1:]))


def _site(url: str) -> tuple[str, int | None]:
    """The origin, give or take the redirects to https and www that most sites begin with."""
    parts = urlsplit(url)
    host = (parts.hostname or "").removeprefix("www.")
    return host, None if parts.port in (80, 443) else parts.port


class Scope:
    def __init__(self, start: str, include: Iterable[str] = (), exclude: Iterable[str] = ()) -> None:
        self._start, self._include, self._exclude = start, list(include), list(exclude)

    def same_site(self, url: str) -> bool:
        return url.startswith(("http://", "https://")) and _site(url) == _site(self._start)

    def excludes(self, url: str) -> bool:
        return matches(url, self._exclude)

    def __contains__(self, url: str) -> bool:
        """Another origin is in scope only where an include pattern names it."""
        if self.same_site(url):
            is_start = without_anchor(url).rstrip("/") == without_anchor(self._start).rstrip("/")
            return is_start or (not self.excludes(url) and (not self._include or matches(url, self._include)))
        return not self.excludes(url) and matches(url, (pattern for pattern in self._include if "://" in pattern))
