from backtrack_agent.screen.actions import OpenApp, Tap, TypeText


def find(page, label, role=None):
    return next(e for e in page.elements if e.label.startswith(label) and e.tappable and role in (None, e.role))


def tap_on(page, label):
    return Tap(*find(page, label).bounds.center)


def do(device, action):
    device.act(action)
    return device.observe()


def open_page(device, app, *labels):
    page = do(device, OpenApp(app))
    for label in labels:
        page = do(device, tap_on(page, label))
    return page


def open_editor(device):
    return open_page(device, "Notes", "unlabelled floating button")


def type_into(page, label, text, **options):
    return TypeText(text, find(page, label, "field").bounds.center, **options)


def events(device):
    """The names of the inputs that reached the phone since this was last asked."""
    names = [event.name for event in device.served.events]
    device.served.events.clear()
    return names
