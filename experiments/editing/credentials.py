"""An experiment's credentials and secrets: which it keeps when it is saved, and how the browser gets them."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from experiments.models import Experiment
from experiments.spec import ExperimentSpec, parse_values, secrets
from visionqa.engine.browser.sites import DEFAULT_PORTS
from visionqa.projects.sealed import Sealed, UnreadableSecret
from visionqa.runs.work import RunFailed

Tell = Callable[[str], object]  # takes a message for whoever is saving


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.lower()}".removesuffix(f":{DEFAULT_PORTS.get(parts.scheme)}")


def settle(experiment: Experiment, spec: ExperimentSpec, tell: Tell) -> tuple[dict[str, Any], Sealed]:
    """The spec's values with no secret in them, and the `access` that goes with them.

    Credentials are never exported, so a spec that gives none keeps the stored ones, unless its origin is another.
    """
    given = spec.access.model_dump(mode="json", exclude_defaults=True)
    is_silent = "access" not in spec.model_fields_set or spec.access.model_fields_set == {"secrets"}
    is_emptied = not is_silent and not spec.access.model_fields_set
    has_moved = origin(experiment.url) != origin(spec.url)
    try:
        stored, unreadable = experiment.access.open(), Sealed()
    except UnreadableSecret:  # the key may yet be found
        stored, unreadable = {}, experiment.access
    kept = {} if has_moved or is_emptied else stored

    values = spec.model_dump(mode="json", exclude={"access"})
    values, known = secrets.taken_out(values, kept.get("secrets", {}) | spec.access.secrets)
    access = {key: value for key, value in (kept if is_silent else given).items() if key != "secrets"}
    names = secrets.names_in(values | {"access": access})
    if used := {name: known[name] for name in names if name in known}:
        access["secrets"] = used
    if unreadable and is_silent and not (has_moved or access):
        return values, unreadable
    if has_moved and (unreadable or stored.keys() - access.keys()):
        old, new = origin(experiment.url), origin(spec.url)
        tell(f"The credentials stored for {old} were removed, since the address is now on {new}.")
    if message := lacking(values, access):
        tell(message)
    return values, Sealed.of(access)


def lacking(values: dict[str, Any], access: dict[str, Any]) -> str:
    """Says which secrets have no value, if any."""
    names = [name for name in secrets.names_in(values | {"access": access}) if name not in access.get("secrets", {})]
    if not names:
        return ""
    return (
        f"There is no value for {', '.join(f'${{{name}}}' for name in names)}. Give it among the secrets under "
        "“Access to the site” or, for a file that you check, as an environment variable."
    )


def for_browser(values: dict[str, Any], sealed: Sealed) -> ExperimentSpec:
    """With the secrets in their places, so nothing of it may be stored or shown."""
    access = sealed.open()
    if message := lacking(values, access):
        raise RunFailed(message)
    return parse_values(secrets.filled(values | {"access": access}, access.get("secrets", {})))
