"""The `browser` section of a config."""

from pydantic import BaseModel, ConfigDict, Field


class BrowserSettings(BaseModel):
    """For `web:` and `mobilegym:` devices.

    The browser's path is not among them. Settings are read back from a run's log, which must not choose a program.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    tree: bool = True
    """Give the agent the view tree. Without it, a page is only its screenshot."""
    origins: tuple[str, ...] = ()
    """Further origins that a web app may go to, such as `https://login.example.com`."""
    language: str = Field(default="en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")
    """The phone's language, such as `en`, `zh` or `pt-BR`."""
    width: int = Field(default=360, ge=200, le=1400)
    """Of a web app's window, in CSS pixels. MobileGym's is always 360 by 800."""
    height: int = Field(default=800, ge=200, le=2000)
    scale: float = Field(default=2, ge=1, le=4)
    """Screenshot pixels to a CSS pixel."""
    headless: bool = True
    """False shows the window, so that a person can watch or log in."""
    sandbox: bool = True
    """Chromium's own protection. Some containers cannot run it, and it is always off for root."""
