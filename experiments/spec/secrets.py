"""Secrets in addresses and typed text. An experiment holds `${NAME}`, and only the browser gets the value."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from visionqa.engine.redaction import SHORTEST_TOKEN

Values = dict[str, Any]  # of an experiment, as JSON
Change = Callable[[str], str]

NAME = re.compile(r"[A-Za-z_]\w*")
REFERENCE = re.compile(rf"\$\{{({NAME.pattern})\}}")
_IN_HOST = re.compile(r"(?:https?:)?(?://)?(?:[^/?#]*@)?+[^/?#]*\$\{", re.IGNORECASE)
# A password, even one with an unescaped / or #, or else a token in the place of the user's name.
_LOGIN = re.compile(r"^(?:https?:)?//(?:[^/?#:]*:(?:([^/?#]+)|(?!\d*(?:[/?#]|$))([^@]+))|([^/?#:]+):?)@", re.IGNORECASE)
_PARAMETER = re.compile(r"(?<=[?&#])([\w.-]+)=([^&#]+)")
_PASSWORD_NAME = re.compile(r"pass(w|code|phrase)|pwd|(?<![a-z])(pass|pw)(?![a-z])", re.IGNORECASE)
_TOKEN_NAME = re.compile(r"(token|secret|api[_-]?key|bypass)$", re.IGNORECASE)


def refuse_in_host(address: str) -> str:
    if _IN_HOST.match(address):
        raise ValueError("${NAME} is for a secret, and the host is shown in reports. Write the host out")
    return address


def names_in(values: Values) -> list[str]:
    """Of the secrets that it uses."""
    texts: list[str] = []

    def note(text: str) -> str:
        texts.append(text)
        return text

    _changed(values, note, lambda _, text: note(text), note)
    access = values.get("access", {})
    texts += filter(REFERENCE.fullmatch, (access.get(key, "") for key in ("username", "password")))
    return list(dict.fromkeys(name for text in texts for name in REFERENCE.findall(text)))


def filled(values: Values, secrets: Mapping[str, str]) -> Values:
    """With each secret in its place."""

    def fill(text: str, spell: Change = str) -> str:
        return REFERENCE.sub(lambda found: spell(secrets[found[1]]), text)

    in_address = partial(fill, spell=partial(quote, safe=""))
    access = values.get("access", {})
    login = {key: fill(access[key]) for key in ("username", "password") if REFERENCE.fullmatch(access.get(key, ""))}
    return _changed(values, in_address, lambda _, text: fill(text), in_address) | {"access": access | login}


def taken_out(values: Values, known: Mapping[str, str], passwords: Collection[str] = ()) -> tuple[Values, Values]:
    """With a `${NAME}` for each secret that was written out, and with those secrets added to `known`.

    `passwords` are texts that were seen to go into a password field.
    """
    secrets, taken = dict(known), set(names_in(values))

    def reference(secret: str, stem: str) -> str:
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        same = (name for name, value in secrets.items() if value == secret)
        name = next(same, None) or next(name for name in names if name not in taken)
        secrets[name] = secret
        taken.add(name)
        return f"${{{name}}}"

    def parameter(found: re.Match[str]) -> str:
        name, value = found.groups()
        is_token = _TOKEN_NAME.search(name) and len(value) >= SHORTEST_TOKEN
        if REFERENCE.search(value) or not (is_token or _PASSWORD_NAME.search(name)):
            return found[0]
        return f"{name}={reference(unquote_plus(value), 'TOKEN' if is_token else 'PASSWORD')}"

    def address(url: str) -> str:
        if (login := _LOGIN.match(url)) and not REFERENCE.search(login[0]):
            start, end = login.span(login.lastindex or 0)
            url = url[:start] + reference(unquote(url[start:end]), "PASSWORD") + url[end:]
        return _PARAMETER.sub(parameter, url)

    def typed(selector: str, text: str) -> str:
        secret = text.rstrip("\n")  # which presses Enter
        is_secret = _PASSWORD_NAME.search(selector) or text in passwords or secret in secrets.values()
        if not (secret and is_secret) or REFERENCE.search(text):
            return text
        return reference(secret, "PASSWORD") + text[len(secret) :]

    return _changed(values, address, typed, str), secrets


def _changed(values: Values, address: Change, typed: Callable[[str, str], str], forcing: Change) -> Values:
    """`forcing` is for the links of a live test's arms, whose tokens are meant to be passed around."""

    def step(old: Values) -> Values:
        if old["action"] == "goto":
            return old | {"target": address(old["target"])}
        return old | {"text": typed(old["target"], old["text"])} if old["action"] == "type" else old

    def variation(old: Values) -> Values:
        own = {"url": forcing, "steps": changes["steps"]}
        return old | {key: change(old[key]) for key, change in own.items() if key in old}

    changes: dict[str, Callable[[Any], Any]] = {
        "url": address,
        "urls": lambda urls: list(map(address, urls)),
        "steps": lambda steps: list(map(step, steps)),
        "control_url": forcing,
        "variations": lambda variations: list(map(variation, variations)),
    }
    return values | {key: change(values[key]) for key, change in changes.items() if key in values}
