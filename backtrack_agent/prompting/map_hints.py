"""A map's routes in words. Its labels came from screens, so they are quoted as data."""

from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import quoted, within

_ROUTES_CHARS = 1500
_MOST_HOPS = 8


def routes_in_words(situation: Situation) -> list[str]:
    """The routes that have not been rejected here, best first."""
    routes = (lead.route for lead in situation.open_leads if lead.route)
    return within((" > ".join(quoted(label, 60) for label in route[:_MOST_HOPS]) for route in routes), _ROUTES_CHARS)


def map_hints(situation: Situation) -> list[str]:
    """Lines for the prompt of a model that writes. There are none without a map."""
    heading = (
        "A map of the app has these routes from this screen to controls that may fit the task, best first. "
        "They may be wrong or out of date, and a list may have to be scrolled:"
    )
    lines = [f"- {route}" for route in routes_in_words(situation)]
    return [heading, *lines] if lines else []
