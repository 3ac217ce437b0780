"""Settings: switches, choices and steppers that apply at once."""

from random import Random

from backtrack_agent.phone.apps.samples import FIRST_NAMES, coin
from backtrack_agent.phone.kit.data import Record
from backtrack_agent.phone.kit.screens import App, Screen, Table, link, text_dialog
from backtrack_agent.phone.kit.widgets import (
    Choice,
    Field,
    Label,
    Radios,
    Row,
    Rows,
    Spinner,
    Stepper,
    Toggle,
    checkbox,
    heading,
    switch,
)

FONT_SIZES = ("Small", "Default", "Large", "Largest")
TIMEOUTS = ("15 seconds", "30 seconds", "1 minute", "2 minutes", "5 minutes", "10 minutes")
RINGTONES = ("Breeze", "Chime", "Harp", "Marimba", "Orbit", "Pulse")
LANGUAGES = ("Danish", "Dutch", "English", "French", "German", "Italian", "Polish", "Spanish")
_SWITCHES = [
    "wifi",
    "mobile_data",
    "hotspot",
    "bluetooth",
    "adaptive_brightness",
    "auto_rotate",
    "vibrate",
    "touch_sounds",
    "do_not_disturb",
    "battery_saver",
    "battery_percentage",
    "location",
    "wifi_scanning",
    "captions",
    "magnification",
    "automatic_time",
]
_NOTIFYING = ("Bank", "Calendar", "Clock", "Contacts", "Files", "Messages", "Notes", "Shop", "Tasks")


def _prefs(random: Random) -> Record:
    return {
        **{key: coin(random) for key in _SWITCHES},
        **{key: random.randint(2, 8) for key in ("media_volume", "ring_volume", "alarm_volume")},
        "airplane_mode": coin(random, 0.15),
        "dark_theme": coin(random, 0.35),
        "font_size": random.choice(FONT_SIZES),
        "timeout": random.choice(TIMEOUTS),
        "ringtone": random.choice(RINGTONES),
        "spelling": random.choice(LANGUAGES),
        "name": f"{random.choice(FIRST_NAMES)}'s phone",
        "password": f"spot{random.randint(1000, 9999)}",
        "build": f"VP{random.randint(1, 4)}A.{random.randint(230101, 250930)}",
        "used": random.randint(20, 110),
    }


def _notifications(random: Random) -> list[Record]:
    return [{"name": name, "allowed": coin(random, 0.7)} for name in _NOTIFYING]


_HOME = (
    link("Network & internet", "network", "Wi-Fi, mobile data, hotspot", "wifi"),
    link("Connected devices", "devices", "Bluetooth, pairing", "devices"),
    link("Notifications", "notifications", "Do Not Disturb, app alerts", "bell_outline"),
    link("Battery", "battery", "Battery Saver, percentage", "battery_70"),
    link("Storage", "storage", "{used} GB of 128 GB used", "database_outline"),
    link("Sound & vibration", "sound", "Volume, ringtone", "volume_high"),
    link("Display", "display", "Dark theme, font size, timeout", "brightness_6"),
    link("Accessibility", "accessibility", "Captions, magnification", "human"),
    link("Location", "location", "Access, scanning", "map_marker_outline"),
    link("System", "system", "Spelling language, time", "cog_outline"),
    link("About phone", "about", "{name}", "information_outline"),
)
_NETWORK = (
    switch("Wi-Fi", "wifi", icon="wifi"),
    switch("Mobile data", "mobile_data", icon="signal"),
    switch("Airplane mode", "airplane_mode", icon="airplane"),
    link("Hotspot", "hotspot", "Share your connection", "access_point"),
)
_SOUND = (
    Stepper("Media volume", "media_volume", 0, 10),
    Stepper("Ring volume", "ring_volume", 0, 10),
    Stepper("Alarm volume", "alarm_volume", 0, 10),
    Choice("Phone ringtone", "ringtone", RINGTONES, confirm=True),
    switch("Vibrate for calls", "vibrate"),
    switch("Touch sounds", "touch_sounds"),
)
_DISPLAY = (
    heading("Brightness"),
    switch("Adaptive brightness", "adaptive_brightness"),
    link("Screen timeout", "timeout", "After {timeout} of inactivity"),
    heading("Appearance"),
    switch("Dark theme", "dark_theme", "Easier on the eyes at night"),
    Choice("Font size", "font_size", FONT_SIZES),
    switch("Auto-rotate screen", "auto_rotate"),
)
_NOTIFICATIONS = (
    switch("Do Not Disturb", "do_not_disturb", "Silence calls and alerts"),
    link("App notifications", "app_notifications", "Choose which apps can alert you"),
)
_ABOUT = (
    link("Device name", "rename", "{name}"),
    Row("Model", "Virtual Phone"),
    Row("Android version", "14"),
    Row("Build number", "{build}"),
)

APP = App(
    "Settings",
    "com.android.settings",
    "cog",
    "#3b64b0",
    prefs=_prefs,
    tables=(Table("notifications", _notifications),),
    screens=(
        Screen("home", "Settings", _HOME),
        Screen("network", "Network & internet", _NETWORK),
        Screen("hotspot", "Hotspot", (switch("Use hotspot", "hotspot"), link("Hotspot password", "password"))),
        text_dialog("password", "Hotspot password", Field("Password", "password", "password")),
        Screen("devices", "Connected devices", (switch("Bluetooth", "bluetooth"), link("Pair new device", "pair"))),
        Screen("pair", "Pair new device", (heading("Available devices"), Spinner("Searching for devices"))),
        Screen("notifications", "Notifications", _NOTIFICATIONS),
        Screen(
            "app_notifications",
            "App notifications",
            (Rows("notifications", Row("{name}", icon="avatar", toggle=Toggle("allowed"))),),
        ),
        Screen(
            "battery",
            "Battery",
            (switch("Battery Saver", "battery_saver"), switch("Battery percentage", "battery_percentage")),
        ),
        Screen("storage", "Storage", (Label("{used} GB used", "display"), Row("Total", trailing="128 GB"))),
        Screen("sound", "Sound & vibration", _SOUND),
        Screen("display", "Display", _DISPLAY),
        Screen("timeout", "Screen timeout", (Radios("timeout", TIMEOUTS),)),
        Screen(
            "accessibility",
            "Accessibility",
            (checkbox("Show captions", "captions"), checkbox("Magnification", "magnification")),
        ),
        Screen("location", "Location", (switch("Use location", "location"), switch("Wi-Fi scanning", "wifi_scanning"))),
        Screen(
            "system",
            "System",
            (link("Spelling language", "spelling", "{spelling}"), switch("Set time automatically", "automatic_time")),
        ),
        Screen("spelling", "Spelling language", (Radios("spelling", LANGUAGES),)),
        Screen("about", "About phone", _ABOUT),
        text_dialog("rename", "Device name", Field("Name", "name")),
    ),
)
