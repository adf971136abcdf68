"""How a page is opened: the visitor's access and what may be requested."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field


class Access(BaseModel):
    """Credentials for one site. They are sent to the origins of the pages under test and nowhere else."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    username: str = ""  # HTTP basic auth
    password: str = Field("", repr=False)
    headers: dict[str, str] = Field({}, repr=False)
    cookies: dict[str, str] = Field({}, repr=False)
    storage_state: dict[str, Any] | None = Field(None, repr=False)  # as Playwright saves it

    @property
    def why_turned_away(self) -> str:
        """For a site that asks who we are, which tells credentials that are wrong from those that are missing."""
        if self.username and not self.password:
            return "The user name under `access` has no password."
        if self.password:
            return "It did not accept the user name and password under `access`."
        if self.headers or self.cookies or self.storage_state:
            return "It did not accept the credentials under `access`, which may have expired."
        return "It needs credentials under `access`, and none were given."


class BrowserOptions(BaseModel):
    """What experiments and crawls both choose about their browser."""

    third_party: Literal["allow", "block"] = "allow"
    locale: str = "en-US"
    color_scheme: Literal["light", "dark"] | None = None  # None loads as light, and an experiment then also tries dark
    access: Access = Access()
