"""Compares where a control goes and what it sends, in the two arms."""

import re
from urllib.parse import urlsplit

from visionqa.engine.measure.conduct import Sent
from visionqa.engine.measure.lapses import Lapse, Pair, named
from visionqa.engine.measure.snapshot import shorten
from visionqa.engine.observed import shape


def lapse_in_sending(pair: Pair) -> Lapse | None:
    loads = any(sent.navigates and sent.held for sent in (*pair.old.sent, *pair.new.sent))
    for sent in pair.old.sent:
        if loads and sent.method == "GET" and not sent.navigates:
            continue  # a page that is loaded whole brings the data that a route has to ask for
        alike = [one for one in pair.new.sent if _is_same_place(sent, one)]
        if not alike:
            return _without(pair, sent)
        times = sum(one.target == sent.target for one in pair.old.sent)
        if len(alike) > times and any(one.held for one in alike):
            return Lapse("twice", f"{named(sent)} {len(alike)} times, and in the control only {times}")
        lapses = [_of_fields(pair, sent, one) for one in alike]
        if all(lapses):
            return lapses[0]
    return None


def newly_sent(pair: Pair) -> list[Sent]:
    return [sent for sent in pair.new.sent if not any(_is_same_place(one, sent) for one in pair.old.sent)]


def _is_same_place(old: Sent, new: Sent) -> bool:
    return old.method == new.method and old.place in (new.place, shape(new.place))


def _without(pair: Pair, lost: Sent) -> Lapse:
    new, is_form = pair.new, pair.verb == "submit"
    if others := newly_sent(pair):
        if others[0].place != lost.place and is_written(pair, others[0].place):
            return pair.instead("new")
        return pair.instead("request" if is_form or not lost.navigates else "other")
    if new.sent:
        return Lapse("request", f"no longer {named(lost)}")
    # It may ask something first and go on afterwards, or show in place what its link led to.
    shows_instead = lost.navigates and not is_form and any(part.text for part in new.shown)
    if pair.is_direct and (shows_instead or any(part.is_control for part in new.shown)):
        return pair.instead("new")
    return pair.instead("unsendable" if is_form and new.acts else "dead")


def is_written(pair: Pair, place: str) -> bool:
    """Whether the code names a destination, as opposed to arriving at it by accident."""
    parts = urlsplit(place)
    name = f"#{parts.fragment}" if parts.fragment else parts.path.rstrip("/").rpartition("/")[2] or parts.netloc
    is_quoted = parts.path == "/" and re.search(r"""['"`]/['"`]""", pair.code)
    return pair.is_preview or (name in pair.code and not name.isdecimal()) or bool(is_quoted)


def _of_fields(pair: Pair, old: Sent, new: Sent) -> Lapse | None:
    typed, still_typed = ({field.value for field in one.fields if field.shows} for one in (pair.old, pair.new))
    still_shown = {field.name for field in pair.new.fields if field.shows and field.name}
    dropped = [one for one in pair.old.fields if one.shows and one.key in pair.gone and one.name not in still_shown]
    for name, value in old.fields.items():
        now = new.fields.get(name)
        if any(name == field.name or (value and value == field.value) for field in dropped):
            continue
        if now is None and pair.verb != "submit" and pair.is_direct and is_written(pair, new.place):
            return pair.instead("new")
        if now is None or (value and not now):
            return Lapse("request", f'{named(new)} without the field "{shorten(name)}", which the control sends')
        if value and value != now and not (value in typed and now in still_typed):
            is_meant = pair.is_preview or re.search(rf"""[='"`]{re.escape(now)}[&'"`]""", pair.code)
            is_anothers = any(one.fields == new.fields for _, other in pair.others for one in other.sent)
            words = f'{named(new)} with {shorten(name)}="{shorten(now)}"; in the control it is "{shorten(value)}"'
            return Lapse("new" if is_meant and not is_anothers else "request", words)
    return None
