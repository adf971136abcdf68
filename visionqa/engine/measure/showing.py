"""Compares what a control shows, hides and changes on the page, in the two arms."""

import re
from collections import Counter

from visionqa.engine.measure.conduct import TO_THE_TOP, Conduct, Part
from visionqa.engine.measure.lapses import Lapse, Pair, deeds, quoted
from visionqa.engine.measure.selectors import called
from visionqa.engine.measure.snapshot import Node, shorten

NUMBER = re.compile(r"\d+(?:\.\d+)?")
HIDING = {"display", "visibility", "opacity"}


def lapse_on_the_page(pair: Pair) -> Lapse | None:
    old, new = pair.old, pair.new
    shown = [part for part in old.shown if part.text]
    if shown and all(part.key in pair.opened for part in shown):
        return None  # as with a tab that the variation opens from the start
    if old.calls == [TO_THE_TOP] and pair.href == "#" and not (old.shown or old.reworded):
        return None  # it may now be there already, and the rest followed from the jump
    matters = _affected(old) - pair.gone
    if not new.acts:
        return pair.instead("dead") if matters or old.calls or old.invalid else None
    if found := lapse_in_showing(pair) or _of_rewording(pair) or _of_hiding(pair):
        return found
    is_idle = (matters - pair.own and not _affected(new) - pair.own) or (matters and not _affected(new))
    return pair.instead("dead") if is_idle and pair.verb == "click" else None


def lapse_in_showing(pair: Pair) -> Lapse | None:
    wanted = [part for part in _appearing(pair, pair.old) if part.key not in pair.seen and part.key not in pair.gone]
    if pair.verb == "hover":
        wanted = [part for part in wanted if not _is_taken_away(pair, part)]
    shown = _appearing(pair, pair.new)
    if not wanted:
        return None
    was, now = (Counter(part.text for part in parts if not part.text.startswith("<")) for parts in (wanted, shown))
    if was and all(now[text] == 2 * count for text, count in was.items()):
        return Lapse("twice", f'shows "{quoted(wanted)}" twice, where the control shows it once')
    if now and (lapse := _anothers(pair, "shown")):
        return lapse
    is_the_pages = all(part.key in pair.olds for part in shown)
    # Two of the page's panels may share a title, where a copy shares most of its words.
    reads_alike = (was & now).total() > was.total() / 2 if is_the_pages else was & now
    if reads_alike or {part.key for part in wanted} & {part.key for part in shown}:
        return None
    if not shown:
        return Lapse("dead", f"shows nothing that can be read; in the control it {deeds(pair.old)}")
    # Something else of the page's own: by accident, unless the code names it or has rearranged its kind.
    if is_the_pages:
        lineage = list(pair.olds[shown[0].key].lineage())
        holders = lineage[: 1 + sum(not one.seen for one in lineage)]
        if any((new := pair.scene.successors.get(one)) and new.edited for one in holders):
            return None
        names = set(re.findall(r"[\w-]+", pair.code))
        is_named = pair.is_preview or any(one.id in names for one in holders if not one.seen)
        return pair.instead("new" if is_named and pair.verb != "submit" else "other")
    return pair.instead("new") if pair.is_direct else None


def _affected(conduct: Conduct) -> set[int]:
    return conduct.changed | {part.key for part in conduct.hidden}


def _content(pair: Pair, parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.text and part.key not in pair.own]


def _appearing(pair: Pair, conduct: Conduct) -> list[Part]:
    """Less an icon of the control's own that takes another's place."""
    return [part for part in conduct.shown if part.text and not (part.key in pair.own and part.text.startswith("<"))]


def _has_new(pair: Pair) -> bool:
    return any(part.key not in pair.seen for part in _appearing(pair, pair.old))


def _is_taken_away(pair: Pair, part: Part) -> bool:
    old = pair.olds.get(part.key)
    news = [pair.scene.successors.get(one) for one in old.lineage() if not one.seen] if old else []
    return any(new is None or HIDING & pair.scene.declared(new) for new in news)


def _of_rewording(pair: Pair) -> Lapse | None:
    changed = [part for part in (*pair.new.reworded, *pair.new.shown) if part.text]
    for old in _content(pair, pair.old.reworded):
        new = next((part for part in pair.new.reworded if part.key == old.key), None)
        if (
            new
            and (step := _number(old.text) - _number(old.before))
            and round(_number(new.text) - _number(new.before) - 2 * step, 2) == 0
        ):
            was, now, right = map(shorten, (new.before, new.text, old.text))
            return Lapse("twice", f'acts twice: "{was}" becomes "{now}", and in the control "{right}"')
        if not new and (place := _place_of(pair, old)):
            keys = {pair.scene.twins.get(part, part).key for part in place.subtree()}
            follows = any(part.key in keys or part.text == old.text for part in changed)
            if not follows and not any(part.key in keys for part in pair.new.hidden):
                stale = f'no longer changes "{shorten(old.before)}" to "{shorten(old.text)}"'
                return _anothers(pair, "reworded") or Lapse("dead", stale)
    return _anothers(pair, "reworded")


def _place_of(pair: Pair, old: Part) -> Node | None:
    """What still shows the text that the control changes, or its number."""
    lineage = list(pair.olds[old.key].lineage())[:2] if old.key in pair.olds else []
    new = next(filter(None, map(pair.scene.successors.get, lineage)), None)
    if new is None or not new.seen:
        return None
    words, numbers = new.wording(length=400), NUMBER.findall(old.before)
    is_field = bool(new.input_type) and pair.verb == "click"
    return new if is_field or old.before in words or (numbers and numbers[0] in NUMBER.findall(words)) else None


def _of_hiding(pair: Pair) -> Lapse | None:
    wanted = {part.key for part in _content(pair, pair.old.hidden) if part.key in pair.seen}
    hidden = _content(pair, pair.new.hidden)
    if not wanted or len(wanted & {part.key for part in hidden}) * 3 >= len(wanted) or _has_new(pair):
        return None
    does_else = {part.key for part in hidden} - wanted or _content(pair, pair.new.reworded)
    return _anothers(pair, "hidden") if does_else else pair.instead("dead")


def _anothers(pair: Pair, effect: str) -> Lapse | None:
    """If it does just what another control does in the control arm."""

    def texts(conduct: Conduct, but: set[int]) -> set[str]:
        return {part.text for part in _content(pair, getattr(conduct, effect)) if part.key not in but}

    for twin, other in pair.others:
        own = {part.key for part in twin.subtree()}
        if texts(pair.old, own) and texts(pair.old, own) != texts(pair.new, own) == texts(other, own) != set():
            words = f"does the job of {called(twin)}: it {deeds(pair.new)}; in the control it {deeds(pair.old)}"
            return Lapse("other", words)
    return None


def _number(text: str) -> float:
    found = NUMBER.search(text.replace(",", ""))
    return float(found[0]) if found else 0
