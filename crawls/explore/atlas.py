"""What a crawl knows of the app: its screens, what is left to try on each, and the ways between them."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from crawls.explore.controls import ALIKE, Key, Offer, Use, link_key
from crawls.explore.identity import Identity
from visionqa.engine.controls.addresses import MANY, Families, path_of, template, without_anchor
from visionqa.engine.controls.tree import Observation, Role
from visionqa.engine.controls.words import generic

LOOKS_KEPT = 4  # of one screen, to compare later observations with
ATTEMPTS_KEPT = 20


@dataclass(eq=False)
class Control:
    key: Key
    use: Use
    label: str
    screen: "Screen"  # where it was first seen
    url: str  # and at which address
    kind: Hashable  # like controls have the same
    opener: "Control | None" = None  # what made it appear, such as a menu's button
    leads_to: "Screen | None" = None  # the same from every screen that shows it: true of links and shared navigation
    last: bool = False  # it closes its dialog, so the others go first
    switch: str = ""  # the label of a menu's link to whichever page shows it, such as a change of theme
    done: bool = False
    tries: int = 0
    misses: int = 0  # steps spent on making it appear again
    instruction: str = ""  # how it was used

    @property
    def href(self) -> str:
        return self.key[1] if self.use is Use.FOLLOW else ""


@dataclass(frozen=True)
class Question:
    """One that the model was asked. After an interruption, asking it in the same words gets the saved reply."""

    step: int
    text: str
    elements: str  # a digest of those that it names


@dataclass(eq=False)
class Screen:
    number: int
    key: str
    looks: list[Identity]
    address: str = ""  # one that opens it
    back: "Screen | None" = None  # where going back is expected to lead
    controls: dict[Key, Control] = field(default_factory=dict)
    exits: dict[Control, "Screen"] = field(default_factory=dict)
    trails: dict["Screen", list[str]] = field(default_factory=dict)  # in words, the steps that once led elsewhere
    audited: set[str] = field(default_factory=set)  # the paths at which it was checked
    attempts: list[str] = field(default_factory=list)
    duds: Counter[str] = field(default_factory=Counter)  # how often each action did nothing
    visits: int = 0
    detours: int = 0  # steps spent on getting here since something was last tried here
    uninvited: bool = False  # a dialog that came by itself
    signs_in: bool = False
    is_doorstep: bool = False  # by its name, it is a sign-in or one of the pages that go with it
    is_swept: bool = False  # or the attempt was made
    doubt: str = ""  # why the rules want the model to look at it
    doubted: set[str] = field(default_factory=set)
    consultations: int = 0
    question: Question | None = None  # until its reply has been acted on

    @property
    def modal(self) -> bool:
        return self.looks[0].modal

    def add_trail(self, to: "Screen", steps: list[str]) -> None:
        if to not in self.trails or len(steps) < len(self.trails[to]):
            self.trails[to] = steps

    def add_attempt(self, attempt: str) -> None:
        self.attempts = [*self.attempts, attempt][-ATTEMPTS_KEPT:]

    def raise_doubt(self, doubt: str) -> None:
        if doubt not in self.doubted:
            self.doubt = doubt
            self.doubted.add(doubt)


class Atlas:
    LASTING = (
        "screens",
        "entry",
        "links",
        "_navigation",
        "_visited",
        "_templates",
        "_landings",
        "_switches",
        "_labels",
        "linked",
        "answers",
        "menus",
    )

    def __init__(self) -> None:
        self.screens: list[Screen] = []
        self.entry: Screen | None = None  # where a restart leads
        self.families = Families()
        self.links: dict[Key, Control] = {}
        self.linked: dict[str, tuple[Screen, str]] = {}  # every link that may be followed, with its screen and label
        self.answers: dict[str, int] = {}  # the status of each that was only requested
        self.menus: set[Hashable] = set()  # those that a sweep has opened
        self._navigation: dict[Key, Control] = {}
        self._visited: set[str] = set()
        self._templates: set[str] = set()  # of the addresses visited
        self._landings: defaultdict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        self._switches: Counter[str] = Counter()
        self._labels: defaultdict[tuple[Screen, str], set[str]] = defaultdict(set)

    def locate(self, seen: Observation) -> tuple[Screen, bool]:
        """The screen that an observation shows, and whether it is new."""
        for link in (*seen.usable, *seen.hidden_links):
            if link.href:
                self.families.learn(link.href, link.shape, in_menu=link.inside(Role.NAVIGATION) is not None)
        self._visited.add(without_anchor(seen.url))
        self._templates.add(template(seen.url))
        look = Identity.of(seen)
        scores = {s: max(look.likeness(known, self.families) for known in s.looks) for s in self.screens}
        best = max(scores, key=lambda screen: scores[screen], default=None)
        if best and scores[best]:
            if len(best.looks) < LOOKS_KEPT and not any(map(look.repeats, best.looks)):
                best.looks.append(look)
            return best, False
        key = look.key(self.families)
        namesakes = sum(screen.key.startswith(key) for screen in self.screens)
        self.screens.append(Screen(len(self.screens) + 1, f"{key}-{namesakes}" if namesakes else key, [look]))
        return self.screens[-1], True

    def enter(
        self, screen: Screen, url: str, offers: Iterable[Offer], opener: Control | None, before: Screen | None
    ) -> None:
        """Take note of a screen's controls. `before` is the same page a moment ago, which may have had them too."""
        fresh = [offer for offer in offers if offer.key not in screen.controls]
        for offer in fresh:
            if offer.use is Use.PRESS:
                self._labels[screen, offer.element.shape].add(generic(offer.element.label))
        for offer in fresh:
            if offer.use is Use.FOLLOW:
                control = self.add_link(screen, url, offer.element.href, offer.element.name, in_menu=offer.shared)
            else:
                control = self._known(offer, opener, before) or self._new(screen, url, offer)
            if not control.opener and control is not opener and screen is before:
                control.opener = opener
            if not self._exhausted(control):
                screen.controls[offer.key] = control

    def add_link(self, screen: Screen, url: str, href: str, label: str, *, in_menu: bool = False) -> Control:
        key = link_key(href)
        control = self.links.get(key)
        if control is None:
            control = Control(key, Use.FOLLOW, label, screen, url, self.families.kind_of_page(href))
            control.switch = generic(label) if in_menu and path_of(href) == path_of(url) else ""
            if not control.switch:
                self.linked.setdefault(control.href, (screen, label))
            if not self._exhausted(control):
                self.links[key] = control
        return control

    def wanted(self, control: Control) -> bool:
        return not control.done and control.href not in self._visited and not self._exhausted(control)

    def was_opened(self, href: str) -> bool:
        link = self.links.get(link_key(href))
        return href in self._visited or bool(link and link.tries)

    def passed_over(self) -> dict[str, list[str]]:
        """By kind of page, the links that were left because like ones had been followed."""
        found = defaultdict(list)
        for href in self.linked:
            link = self.links.get(link_key(href))
            if not self.was_opened(href) and (link is None or self._exhausted(link)):
                found[self.families.kind_of_page(href)].append(href)
        return found

    def landings(self, href: str) -> list[Hashable]:
        """The numbers of the screens, or else the outcomes, that links like this one led to."""
        link = self.links.get(link_key(href))
        return list(self._landings.get(link.kind if link else self.families.kind_of_page(href), ()))

    def untried(self, screen: Screen) -> list[Control]:
        return [control for control in screen.controls.values() if self.wanted(control)]

    def next_link(self, here: Iterable[Key]) -> Control | None:
        """A kind of page that has not been seen comes first, and then what needs no jump."""
        near = set(here)
        links = filter(self.wanted, self.links.values())

        def rank(link: Control) -> tuple[bool, ...]:
            return (
                template(link.href) in self._templates,
                link.kind in self._landings,
                "?" in link.href,
                link.key not in near,
            )

        return min(links, key=rank, default=None)

    def landed(self, control: Control, where: Hashable) -> None:
        self._landings[control.kind][where] += 1
        if control.switch:
            self._switches[control.switch] += 1

    def needs_audit(self, screen: Screen, url: str) -> bool:
        """Other data can break a layout, so a screen is checked at each path at which it is met."""
        place = "" if screen.modal else path_of(url)
        is_new = place not in screen.audited
        screen.audited.add(place)
        return is_new

    def routes(self) -> dict[Screen, list[str]]:
        """The shortest known steps from the first screen to each."""
        routes: dict[Screen, list[str]] = {screen: [] for screen in self.screens[:1]}
        queue = deque(routes)
        while queue:
            screen = queue.popleft()
            for target, steps in screen.trails.items():
                if target not in routes or len(routes[screen]) + len(steps) < len(routes[target]):
                    routes[target] = routes[screen] + steps
                    queue.append(target)
        return routes

    def _exhausted(self, control: Control) -> bool:
        """Controls that only look alike lead to different screens, and so are all tried."""
        if self._switches[control.switch] >= ALIKE:
            return True
        landings = self._landings.get(control.kind)
        most = max(landings.values()) if landings else 0
        return landings is not None and most >= ALIKE and 2 * most > landings.total()

    def _known(self, offer: Offer, opener: Control | None, before: Screen | None) -> Control | None:
        if offer.shared:
            return self._navigation.get(_navigation_key(offer))
        control = before.controls.get(offer.key) if before and not offer.form else None
        return None if control is opener else control  # a wizard's "Next" is worth trying on each of its screens

    def _new(self, screen: Screen, url: str, offer: Offer) -> Control:
        shape = offer.element.shape
        collection = offer.element.listed or len(self._labels[screen, shape]) >= (3 * MANY if offer.shared else MANY)
        name = "" if collection else generic(" ".join(offer.key[2:5]))
        kind = (offer.use, None if offer.shared else screen.number, shape, name)
        control = Control(
            offer.key, offer.use, offer.element.name, screen, url, kind, last=offer.dismisses or offer.element.retreats
        )
        if offer.shared:
            self._navigation[_navigation_key(offer)] = control
        return control


def _navigation_key(offer: Offer) -> Key:
    """Without the shape, which changes where a menu marks its current item."""
    return offer.key[0], *offer.key[2:]
