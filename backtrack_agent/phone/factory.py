"""What a seed makes of a new phone: its hardware and its data."""

from random import Random

from backtrack_agent.phone.apps.installed import APPS
from backtrack_agent.phone.kit.data import Store
from backtrack_agent.phone.view.compose import Hardware
from backtrack_agent.phone.view.nodes import Display

_DISPLAYS = (
    Display(1080, 2400, 2.625),
    Display(1080, 2340, 2.75),
    Display(1080, 1920, 2.625),
    Display(720, 1600, 2.0),
    Display(720, 1520, 1.875),
)
_WALLPAPERS = ("#3b64b0", "#6750a4", "#2e7d5b", "#a4553a", "#00798a")
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Feb", "Apr", "May", "Jul", "Sep", "Oct")


def make_hardware(seed: int) -> Hardware:
    """Screen size, launcher order, wallpaper, date and charge."""
    random = Random(f"hardware {seed}")
    return Hardware(
        display=random.choice(_DISPLAYS),
        apps=tuple(random.sample(APPS, len(APPS))),
        wallpaper=random.choice(_WALLPAPERS),
        date=f"{random.choice(_DAYS)}, {random.choice(_MONTHS)} {random.randint(1, 28)}",
        boot_time=random.randrange(7 * 3600, 22 * 3600),
        battery=random.randint(40, 99),
    )


def make_store(seed: int) -> Store:
    """Every app's preferences and tables."""
    store: Store = {}
    for app in APPS:
        random = Random(f"{app.package} {seed}")
        store[app.prefs_ref.table] = {app.prefs_ref.id: app.prefs(random)}
        for table in app.tables:
            store[table.name] = dict(enumerate(table.seed(random), start=1))
    return store
