"""Other words for the apps' labels, so that a model cannot rely on having learned them by heart."""

from random import Random

_KEPT_SHARE = 0.5
_SYNONYMS = {
    "Network & internet": ("Connections", "Wireless & networks"),
    "Connected devices": ("Device connections", "Accessories"),
    "Sound & vibration": ("Sounds", "Audio"),
    "Display": ("Screen", "Display & brightness"),
    "About phone": ("About device", "Phone information"),
    "Wi-Fi": ("WLAN", "Use Wi-Fi"),
    "Mobile data": ("Cellular data", "Use mobile data"),
    "Airplane mode": ("Flight mode", "Aeroplane mode"),
    "Bluetooth": ("Use Bluetooth",),
    "Battery Saver": ("Power saving", "Low power mode"),
    "Battery percentage": ("Show percentage", "Percentage in status bar"),
    "Use location": ("Location services", "Location access"),
    "Show captions": ("Subtitles", "Caption display"),
    "Touch sounds": ("Tap sounds", "Sound on touch"),
    "Adaptive brightness": ("Automatic brightness", "Auto-brightness"),
    "Auto-rotate screen": ("Screen rotation", "Rotate automatically"),
    "Dark theme": ("Dark mode", "Night mode"),
    "Font size": ("Text size",),
    "Screen timeout": ("Sleep", "Auto-lock"),
    "Phone ringtone": ("Ringtone", "Call sound"),
    "Device name": ("Phone name",),
    "App notifications": ("Notifications by app", "Manage app alerts"),
    "Add alarm": ("New alarm", "Create alarm"),
    "Add city": ("New city", "Choose cities"),
    "Create contact": ("New contact", "Add contact"),
    "Edit contact": ("Edit", "Change details"),
    "Add to favorites": ("Make favorite", "Favorite"),
    "Remove from favorites": ("Undo favorite", "Unfavorite"),
    "Search contacts": ("Find a contact", "Search"),
    "Search conversations": ("Find a chat", "Search"),
    "Search products": ("Find a product", "Search"),
    "Start chat": ("New message", "Compose"),
    "Text message": ("Type a message", "Write something"),
    "Mute notifications": ("Silence this chat", "Mute"),
    "Add task": ("New task", "Create task"),
    "What needs doing?": ("Task name", "New to-do"),
    "Add to cart": ("Put in cart", "Add to basket"),
    "Add to wishlist": ("Save to wishlist",),
    "Go to checkout": ("Check out", "Proceed to checkout"),
    "Place order": ("Buy now", "Order and pay"),
    "Delivery address": ("Shipping address",),
    "Freeze card": ("Lock card", "Card frozen"),
    "Daily limit": ("Limit per day", "Spending limit"),
    "Pay now": ("Pay bill",),
    "New event": ("Add event", "Create event"),
    "Move to folder": ("Change folder",),
    "More options": ("Menu", "More"),
    "No results": ("Nothing found", "No matches"),
    "Save": ("Done", "Save changes"),
    "OK": ("Apply", "Confirm"),
}


def varied_labels(seed: int) -> dict[str, str]:
    """What a phone shows in place of about half of the labels that have synonyms."""
    random = Random(f"labels {seed}")
    return {label: random.choice(others) for label, others in _SYNONYMS.items() if random.random() >= _KEPT_SHARE}
