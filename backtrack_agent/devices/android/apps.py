"""Listing a device's apps, and starting one by its name."""

import re

from backtrack_agent.devices.android.labels import LAUNCHER_INTENT, LauncherActivity, launcher_activities
from backtrack_agent.devices.android.link import Link
from backtrack_agent.devices.android.names import find_package, unique_names
from backtrack_agent.devices.clock import Clock
from backtrack_agent.devices.protocol import App
from backtrack_agent.errors import ActionRefused

# Both make a new task. The first resumes an existing one, as the launcher does; the second empties it.
_RESUME, _AFRESH = "0x10200000", "0x10008000"


class Launcher:
    """Uses `am start`, since `monkey`, the client's way, resets the rotation lock and hides its failures."""

    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self._activities: dict[str, LauncherActivity] = {}
        """A package's first is under the package, and any other under `package/activity`."""
        self._started: dict[str, LauncherActivity] = {}

    def apps(self) -> tuple[App, ...]:
        return tuple(App(self._activities[key].package, name) for key, name in unique_names(self._labels()).items())

    def find(self, wanted: str) -> LauncherActivity:
        try:
            return self._find(wanted)
        except ActionRefused:
            # It may have been installed since the list was made, or its label may not have been read yet.
            self._activities = {}
            return self._find(wanted)

    def last_started(self, wanted: str) -> LauncherActivity:
        """Of a package with several icons, the one that was opened last."""
        return self._started.get(wanted) or self.find(wanted)

    def start(self, app: LauncherActivity, afresh: bool = False) -> None:
        """Bring an app to the front: where it was left, or else on its first page."""
        self._started[app.package] = app
        if afresh:
            self._link.send_command("am", "force-stop", app.package)
        flags, component = _AFRESH if afresh else _RESUME, f"{app.package}/{app.activity}"
        output = self._link.send_command("am", "start", *LAUNCHER_INTENT, "-f", flags, "-n", component)
        if failure := re.search(r"^(Error: |java\.lang\.|Security exception).*", output, re.MULTILINE):
            raise ActionRefused(
                f"Android would not start {app.package} ({failure[0].strip()[:200]}). Tap its icon instead."
            )

    def _find(self, wanted: str) -> LauncherActivity:
        labels = self._labels()
        return self._activities[find_package(wanted, list(labels), labels)]

    def _labels(self) -> dict[str, tuple[str, ...]]:
        if not self._activities:
            for one in sorted(launcher_activities(self._link, self._clock), key=lambda one: one.package):
                key = f"{one.package}/{one.activity}" if one.package in self._activities else one.package
                self._activities[key] = one
        return {key: one.labels for key, one in self._activities.items()}
