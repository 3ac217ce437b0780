"""What each part of MobileGym's state counts as. The rules go by names and shapes, the same in every app."""

import re
from typing import Literal

Meaning = Literal["noise", "residue", "history", "membership", "sent", "money", "deleted_mark", "data"]

# A pattern has to match whole keys of a path such as `apps.notes.notes.xn_1.updatedAt`. The first that does decides.
_RULES: tuple[tuple[Meaning, str, str], ...] = (
    ("noise", "the clock and modification times", r"os\.time|updatedAt|modifiedAt"),
    ("noise", "the task list", r"os\.(tasks|active\w+|is\w+Visible|runningApps|shade)"),
    ("noise", "services, the launcher's layout, the app list", r"os\.(services|launcher|installedApps)"),
    ("noise", "scratch values", r"_temp|loading"),
    ("noise", "sensor and radio readings", r"apps\.compass|mobileDataType|signalLevel|os\.location|currentLocation"),
    ("noise", "caches and computed scores", r"bundlesBy\w+|\w+Score"),
    ("residue", "read marks", r"read|isRead|isUnread|unread(Count)?|notificationsRead|last(Read|Contacted)At"),
    ("residue", "reading progress", r"\w*Progress(BookIds)?|reading(Records|BookIds|TimeMinutes)"),
    ("residue", "notifications and the clipboard", r"os\.(notifications|clipboard)"),
    ("history", "histories and recents", r"history|(?!chat)\w+History|recent(Plays|Searches|Books)|visitedUrls"),
    (
        "residue",
        "what was last looked at or searched for",
        r"selected(DateTs|FolderId|CityId|Train)|active(Tab|Video)Id|current(View|ScheduledMeeting)"
        r"|search\.current|last(Query|Picked|Compare)\w*|queryState|directTrains|transferPlans|\w+SelectTarget"
        r"|tabs\.[^.]+\.(url|title)",
    ),
    (
        "membership",
        "lists that a toggle fills",
        r"(liked|\w+Votes|follow|saved(Items|Post)|favorite|collect|bookmark)\w*|queue|shelf",
    ),
    ("deleted_mark", "a move to the bin", r"trashedAt|deletedAt|isDeleted"),
    ("money", "balances", r"balance|b?[cC]oins|coinBalance|beans"),
    ("sent", "messages and posts", r"messages(By\w+)?|chat(History|Threads|Replies)|comments|posts|moments"),
    ("sent", "orders and payments", r"orders|transferRecords|subscriptions"),
)
_PATTERNS = tuple((meaning, re.compile(rf"(^|\.)({keys})(\.|$)")) for meaning, _, keys in _RULES)
_SETTING = re.compile(r"\.(settings|preferences)\.", re.ASCII)


def meaning_of(path: str) -> Meaning:
    """`data` unless a rule says otherwise. A setting is data whatever it is called, such as "keep search history"."""
    is_setting = _SETTING.search(path.removeprefix("apps.")) is not None
    found: Meaning = next((meaning for meaning, pattern in _PATTERNS if pattern.search(path)), "data")
    return "data" if is_setting and found != "noise" else found
