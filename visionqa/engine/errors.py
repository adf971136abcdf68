"""The ways in which work in the browser ends without a result."""


class BrowserError(Exception):
    """The browser or the page failed. The message is for the user and says why."""


class BrowserLost(BrowserError):
    """The browser died or froze, perhaps through another run's page, so the work is worth trying again."""


class TabKilled(BrowserLost):
    """One tab was ended from outside, as when memory runs out. That says nothing about its page."""

    def __init__(self) -> None:
        super().__init__("The browser's tab was killed. The machine may be short of memory.")


class Crashed(BrowserError):
    def __init__(self) -> None:
        super().__init__("The page crashed or closed its tab.")


class Hung(BrowserError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The page stopped responding for {seconds:.0f} s.")


class Navigated(BrowserError):
    def __init__(self) -> None:
        super().__init__("The page kept navigating away while it was being measured.")


class Declined(BrowserError):
    """The browser could not do one thing, such as open an address or click a button. The page is still alive."""


class PageRefused(BrowserError):
    """The page is past a limit or behind the address guard, which is no defect of the variation that led there."""


class Cancelled(Exception):
    """The user cancelled the run."""
