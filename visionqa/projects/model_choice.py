"""Which model a project's runs ask: the one in our variables, or else an owner's choice, or else the openai SDK's."""

import os
from urllib.parse import parse_qs, urlsplit

from django.core.exceptions import ValidationError

from visionqa.engine.llm import PROVIDERS, ModelError, ModelSettings, ModelUnusable, Price, ping
from visionqa.engine.llm.settings import VARIABLES, endpoint_variables
from visionqa.projects.models import ModelSetup, Project
from visionqa.projects.sealed import Sealed, UnreadableSecret

NAME_VARIABLES = ["VISIONQA_MODEL", "VISIONQA_CRAWL_MODEL"]


def settings_for(project: Project, *, crawl: bool = False) -> ModelSettings | None:
    """None if there is no model. Raises ModelUnusable.

    An address and its key always come from the same place, so that neither place's key goes to the other's address.
    """
    setup = stored(project)
    if setup is None or endpoint_variables(os.environ):
        settings = ModelSettings.from_env(crawl=crawl)
    else:
        overrides = {
            name: value for name, value in os.environ.items() if name.startswith("VISIONQA_") and value.strip()
        }
        settings = ModelSettings.from_env(crawl=crawl, env=_as_variables(setup) | overrides)
        settings = settings and settings.model_copy(update={"is_from_page": True})
    if (
        settings
        and not settings.price
        and (price := project.prices.filter(model__iexact=settings.model).order_by("pk").last())
    ):
        return settings.model_copy(update={"price": Price(input=price.input, output=price.output)})
    return settings


def stored(project: Project) -> ModelSetup | None:
    return ModelSetup.objects.filter(project=project).first()


def overriding_variables() -> list[str]:
    return endpoint_variables(os.environ) or [name for name in NAME_VARIABLES if os.environ.get(name, "").strip()]


def save(
    project: Project, *, provider: str, base_url: str, model: str, crawl_model: str, api_key: str, remove_key: bool
) -> ModelSetup:
    """What is left empty takes the provider's default, but an empty key keeps the stored one."""
    api_key = api_key.strip().removeprefix("Bearer ")
    setup = ModelSetup(project=project, provider=provider, base_url=base_url, model=model, crawl_model=crawl_model)
    if not provider and (missing := [field for field in ("base_url", "model") if not getattr(setup, field)]):
        raise ValidationError(dict.fromkeys(missing, "A server of your own needs this."))
    address = _address(setup)
    if not all("!" <= character <= "~" for character in api_key):
        raise ValidationError({"api_key": "This has a space or a character that no key has."})
    old = stored(project)
    if api_key:
        setup.secret = Sealed.of({"api_key": api_key})
    elif old and old.secret and not remove_key:
        if _address(old) != address:
            message = "The stored key is never sent to another address. Enter this address's key, or remove the key."
            raise ValidationError({"api_key": message})
        setup.secret = old.secret
    elif provider and not base_url and not PROVIDERS[provider].local:
        raise ValidationError({"api_key": f"{PROVIDERS[provider].label} needs a key."})
    setup.save()
    return setup


def try_out(project: Project) -> str:
    """Makes one small call, and says how it went. Raises ModelError, saying what to mend."""
    settings = settings_for(project)
    if settings is None:
        raise ModelError("No model is set.")
    return f"{settings.model} at {settings.provider.label} answered in {ping(settings).seconds:.1f} s"


def _address(setup: ModelSetup) -> str:
    try:
        address = ModelSettings(base_url=setup.base_url or PROVIDERS[setup.provider].base_url).base_url
        parts = urlsplit(address)
    except ValueError:
        raise ValidationError({"base_url": "Write an address that starts with http:// or https://."}) from None
    if parts.username or parts.password or parse_qs(parts.query, keep_blank_values=True).keys() - {"api-version"}:
        message = "An address is stored unencrypted, so it may hold no password, and no query but api-version."
        raise ValidationError({"base_url": message})
    return address


def _as_variables(setup: ModelSetup) -> dict[str, str]:
    try:
        key = setup.secret.open().get("api_key", "")
    except UnreadableSecret as error:
        raise ModelUnusable(str(error)) from None
    return {
        VARIABLES["preset"]: setup.provider,
        VARIABLES["base_url"]: setup.base_url,
        VARIABLES["api_key"]: key,
        **dict(zip(NAME_VARIABLES, (setup.model, setup.crawl_model), strict=True)),
    }
