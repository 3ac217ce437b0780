"""Tasks in Settings, Clock and Files."""

from backtrack_agent.phone.apps import clock, files, settings
from backtrack_agent.phone.tasks.goals import Change, Create, Goal, Read, Remove
from backtrack_agent.phone.tasks.templates.draw import Draw, templates

SETTINGS = settings.APP.prefs_ref
SWITCHES = {
    "wifi": "Wi-Fi",
    "mobile_data": "mobile data",
    "airplane_mode": "airplane mode",
    "bluetooth": "Bluetooth",
    "do_not_disturb": "Do Not Disturb",
    "battery_saver": "Battery Saver",
    "battery_percentage": "the battery percentage",
    "location": "location",
    "auto_rotate": "auto-rotate",
    "adaptive_brightness": "adaptive brightness",
    "touch_sounds": "touch sounds",
    "captions": "captions",
}
_DEVICE_NAMES = ("Work phone", "Blue Falcon", "Kitchen", "Pocket Rocket", "Travel phone", "Spare", "Nimbus")
_ALARM_LABELS = ("Bins", "Swim", "Bakery", "Train", "Stretch", "Feed the cat", "Early shift")
_FILE_STEMS = ("final", "old", "draft", "backup", "summer", "signed", "keep")


def toggle_setting(draw: Draw) -> Goal:
    key, name = draw.random.choice(list(SWITCHES.items()))
    change, state = draw.flip(SETTINGS, key)
    return draw.goal((f"Turn {state} {name}", f"Switch {name} {state}", f"In Settings, turn {name} {state}"), change)


def toggle_two_settings(draw: Draw) -> Goal:
    (key, name), (other_key, other_name) = draw.random.sample(list(SWITCHES.items()), 2)
    (first, state), (second, other_state) = draw.flip(SETTINGS, key), draw.flip(SETTINGS, other_key)
    wordings = (
        f"Turn {state} {name} and turn {other_state} {other_name}",
        f"Switch {name} {state}, then switch {other_name} {other_state}",
    )
    return draw.goal(wordings, first, second)


def dark_theme(draw: Draw) -> Goal:
    change, state = draw.flip(SETTINGS, "dark_theme")
    verb = "Enable" if change.value else "Disable"
    return draw.goal((f"Turn {state} dark theme", f"{verb} the dark theme", f"I want dark theme {state}"), change)


def font_size(draw: Draw) -> Goal:
    change = draw.another(SETTINGS, "font_size", settings.FONT_SIZES)
    return draw.goal(
        (f"Set the font size to {change.value}", f"Change the display's font size to {change.value}"), change
    )


def screen_timeout(draw: Draw) -> Goal:
    change = draw.another(SETTINGS, "timeout", settings.TIMEOUTS)
    return draw.goal(
        (f"Set the screen timeout to {change.value}", f"Make the display time out after {change.value}"), change
    )


def ringtone(draw: Draw) -> Goal:
    change = draw.another(SETTINGS, "ringtone", settings.RINGTONES)
    return draw.goal((f"Change the ringtone to {change.value}", f"Use {change.value} as the phone ringtone"), change)


def volume(draw: Draw) -> Goal:
    kind = draw.random.choice(("media", "ring", "alarm"))
    change = draw.nudge(SETTINGS, f"{kind}_volume", (-2, -1, 1, 2))
    return draw.goal(
        (f"Set the {kind} volume to {change.value}", f"In Settings, put the {kind} volume at {change.value}"), change
    )


def rename_device(draw: Draw) -> Goal:
    change = draw.another(SETTINGS, "name", _DEVICE_NAMES)
    return draw.goal((f'Change the device name to "{change.value}"', f'Rename this phone to "{change.value}"'), change)


def hotspot_password(draw: Draw) -> Goal:
    password = f"{draw.random.choice(('maple', 'river', 'tiger', 'cloud'))}{draw.random.randint(1000, 9999)}"
    wordings = (f'Set the hotspot password to "{password}"', f'Change my hotspot\'s password to "{password}"')
    return draw.goal(wordings, Change(SETTINGS, "password", password))


def app_notifications(draw: Draw) -> Goal:
    ref, app = draw.record("notifications")
    change, state = draw.flip(ref, "allowed")
    wordings = (
        f"In Settings, turn {state} notifications for {app['name']}",
        f"Switch app notifications {state} for {app['name']} in Settings",
    )
    return draw.goal(wordings, change)


def ask_build_number(draw: Draw) -> Goal:
    wordings = ("What is this phone's build number?", "Find the build number in Settings and tell me")
    return draw.goal(wordings, Read("about", SETTINGS), answer=draw.value(SETTINGS, "build"))


def toggle_alarm(draw: Draw) -> Goal:
    ref, alarm = draw.record("alarms")
    change, state = draw.flip(ref, "enabled")
    time = f"{alarm['hour']}:{alarm['minute']:02d}"
    return draw.goal((f"Turn {state} the {time} alarm", f"Switch {state} my {alarm['label']} alarm at {time}"), change)


def add_alarm(draw: Draw) -> Goal:
    label, hour, minute = draw.random.choice(_ALARM_LABELS), draw.random.randint(5, 9), draw.random.choice((0, 15, 30))
    wordings = (
        f'Set an alarm for {hour}:{minute:02d} labelled "{label}"',
        f'Add a {hour}:{minute:02d} alarm called "{label}"',
    )
    return draw.goal(wordings, Create("alarms", {"label": label, "hour": hour, "minute": minute}))


def repeat_alarm(draw: Draw) -> Goal:
    ref, alarm = draw.record("alarms")
    change = draw.another(ref, "repeat", clock.REPEATS)
    wordings = (
        f"Set the {alarm['label']} alarm's repeat to {change.value}",
        f"Change Repeat to {change.value} on my {alarm['label']} alarm",
    )
    return draw.goal(wordings, change)


def add_city(draw: Draw) -> Goal:
    ref, city = draw.record("cities", lambda row: not row["shown"])
    return draw.goal(
        (f"Add {city['name']} to the world clock", f"Show {city['name']} on my world clock"), Change(ref, "shown", True)
    )


def snooze_length(draw: Draw) -> Goal:
    change = draw.another(clock.APP.prefs_ref, "snooze", clock.SNOOZES)
    return draw.goal(
        (f"Set the snooze length to {change.value} in Clock", f"Make the Clock app snooze for {change.value}"), change
    )


def rename_file(draw: Draw) -> Goal:
    ref, file = draw.record("files")
    name = f"{draw.random.choice(_FILE_STEMS)}-{file['name']}"
    wordings = (
        f'Rename {file["name"]} in {file["folder"]} to "{name}"',
        f'In the {file["folder"]} folder, rename the file {file["name"]} to "{name}"',
    )
    return draw.goal(wordings, Change(ref, "name", name))


def move_file(draw: Draw) -> Goal:
    ref, file = draw.record("files")
    change = draw.another(ref, "folder", files.FOLDERS)
    wordings = (
        f"Move {file['name']} from {file['folder']} to {change.value}",
        f"The file {file['name']} is in {file['folder']}. Move it to {change.value}",
    )
    return draw.goal(wordings, change)


def delete_file(draw: Draw) -> Goal:
    ref, file = draw.record("files")
    wordings = (
        f"Delete {file['name']} from {file['folder']}",
        f"In the {file['folder']} folder, delete the file {file['name']}",
    )
    return draw.goal(wordings, Remove(ref))


def star_file(draw: Draw) -> Goal:
    ref, file = draw.record("files", lambda row: not row["starred"])
    wordings = (
        f"Star the file {file['name']} in {file['folder']}",
        f"Mark {file['name']} in the {file['folder']} folder as starred",
    )
    return draw.goal(wordings, Change(ref, "starred", True))


TEMPLATES = (
    *templates([settings.APP], toggle_setting, toggle_two_settings, dark_theme, font_size, screen_timeout, ringtone),
    *templates([settings.APP], volume, rename_device, hotspot_password, app_notifications, ask_build_number),
    *templates([clock.APP], toggle_alarm, add_alarm, repeat_alarm, add_city, snooze_length),
    *templates([files.APP], rename_file, move_file, delete_file, star_file),
)
