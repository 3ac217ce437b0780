"""Exploring: what it finds, what it leaves alone, and what it leaves behind."""

import shutil
from collections import Counter
from contextlib import suppress
from threading import Barrier, BrokenBarrierError
from urllib.parse import quote

import pytest
from lxml import html

from backtrack_agent import DeviceError, InputError, Page, Tap, Traits, connect
from backtrack_agent.maps.exploring import explore
from backtrack_agent.maps.store import read_map
from backtrack_agent.phone.direct import DirectDevice
from backtrack_agent.phone.system import Phone
from backtrack_agent.session.config import SessionConfig
from tests.devices.browser.serving import need_chromium, served
from tests.maps.sketch import PEOPLE, Sketch, control, named

ALL_SCREENS = {
    *("Home", "People", "Ada", "Photos", "Notes", "Birthday", "Display", "Fonts", "Colours", "Sound", "Ringtones"),
    *("Volumes", "Storage", "Usage", "Backups", "Network", "Privacy", "Language", "About", "Licences", "Version"),
}


def names_in(folder):
    return {screen.name for screen in read_map(folder).app_map.screens.values()}


def small(*rows, others=()):
    device = Sketch()
    device.screens["Home"] = (list(rows), list(others))
    return device


def test_it_finds_every_screen_also_below_the_fold_and_leaves_nothing(explored, app_map):
    device, folder, result = explored
    assert names_in(folder) == ALL_SCREENS
    assert (device.on, result.summary.left_behind, result.summary.untried) == (set(), (), 0)
    assert result.summary.actions == len([action for action in device.sent if getattr(action, "kind", "") != "wait"])
    switch = control(app_map, "Display", "Dark theme")
    assert (switch.effect, switch.changes) == ("edit", ('"Dark theme" turned on',))
    assert Counter(device.tapped)["Dark theme?"] == 2


def test_like_rows_are_one_control(explored):
    device, _, result = explored
    assert len(set(device.tapped) & set(PEOPLE)) <= 4 and result.summary.like_rows >= 5


def test_a_list_is_not_given_up_because_two_of_its_rows_agree(tmp_path):
    device = small("Account", "Avatar", "Network", "Privacy", "Language")
    device.links["Avatar"] = "Account"
    explore([device], "Sketch", tmp_path)
    assert names_in(tmp_path) == {"Home", "Account", "Network", "Privacy", "Language"}


def test_what_the_guard_holds_is_never_taken_whatever_the_policy(tmp_path):
    device = small(others=["Delete all files", "Save", "Frobnicate"])
    device.traits = Traits(consequential=False)
    config = SessionConfig().updated({"guard": {"irreversible": "allow", "words": ["frobnicate"]}})
    assert explore([device], "Sketch", tmp_path, config=config).summary.held == 3
    assert set(device.tapped) <= {"Back"}
    assert "irreversible" in control(read_map(tmp_path).app_map, "Home", "Delete all files").held


def test_a_row_that_the_edge_of_its_list_cuts_is_not_tried_until_it_is_whole(tmp_path):
    device = small("Network", "Privacy", "Language", "Usage", "Fonts", "Colours", "Volumes", "Backups", "Version")
    device.restart = lambda _: setattr(device, "stack", [["Home", 20]])
    explore([device], "Sketch", tmp_path)
    heights = {action.target.bounds.height for action in device.sent if isinstance(action, Tap)}
    assert len(names_in(tmp_path)) == 10 and min(heights - {100}) >= 180


def test_it_comes_back_from_another_app_and_keeps_none_of_its_pages(tmp_path):
    device = small("Elsewhere", "Network")
    explore([device], "Sketch", tmp_path)
    app_map = read_map(tmp_path).app_map
    assert control(app_map, "Home", "Elsewhere").leaves_to == "com.example.other"
    assert names_in(tmp_path) == {"Home", "Network"}


def test_a_page_that_comes_late_does_not_take_the_next_tap(tmp_path):
    class Slow(Sketch):
        stale = None

        def _tap(self, name):
            self.stale = self.observe() if name == "Display" else None
            super()._tap(name)

        def observe(self):
            stale, self.stale = self.stale, None
            return stale or super().observe()

    device = Slow()
    device.screens["Home"] = (["Display", "Network"], [])
    explore([device], "Sketch", tmp_path)
    app_map = read_map(tmp_path).app_map
    assert [control(app_map, "Home", name).leads_to.name for name in ("Display", "Network")] == ["Display", "Network"]


def test_what_cannot_be_put_back_is_listed_and_those_like_it_are_held(tmp_path):
    class Sticky(Sketch):
        def _tap(self, name):
            if name not in self.on:
                super()._tap(name)

    device = Sticky()
    device.screens["Home"] = ([], ["Beta?", "Gamma?"])
    summary = explore([device], "Sketch", tmp_path).summary
    assert device.on == {"Beta?"} and summary.held == 1
    assert all(left.certain and left.where == "Home" and "Beta" in left.words for left in summary.left_behind)
    assert (
        summary.left_behind and "Beta" in (tmp_path / "map.html").read_text(encoding="utf-8").split("Not put back")[1]
    )


@pytest.mark.parametrize("budget", [1, 2, 7])
def test_the_budget_counts_every_action(tmp_path, budget):
    device = small("Display", others=["Beta?", "Gamma?"])
    summary = explore([device], "Sketch", tmp_path, max_actions=budget).summary
    assert summary.actions == len(device.sent) <= budget and device.on == set()
    assert summary.screens >= 1


class Killed(BaseException):
    pass


def dying(device, after):
    """Make the device carry out a tap on a label, and then end the program."""
    act = device.act

    def act_and_die(action):
        act(action)
        if device.tapped[-1:] == [after]:
            device.act = act
            raise Killed

    device.act = act_and_die
    return device


def test_after_a_kill_it_undoes_the_try_in_hand_and_goes_on(tmp_path):
    device = dying(small("Display", "Sound"), "Dark theme?")
    with pytest.raises(Killed):
        explore([device], "Sketch", tmp_path)
    with (tmp_path / "map.jsonl").open("a", encoding="utf-8") as file:
        file.write('{"type": "sam')
    assert device.on == {"Dark theme?"}
    summary = explore([device], "Sketch", tmp_path).summary
    assert (device.on, summary.left_behind, summary.untried, summary.screens) == (set(), (), 0, 7)
    assert sorted(read_map(tmp_path).tries.values())[-2:] == [1, 2]


def test_after_a_kill_a_spent_budget_does_not_stop_the_undo(tmp_path):
    device = dying(small(others=["Beta?"]), "Beta?")
    with pytest.raises(Killed):
        explore([device], "Sketch", tmp_path)
    summary = explore([device], "Sketch", tmp_path, max_actions=1).summary
    assert (device.on, summary.left_behind) == (set(), ())


def test_after_a_kill_it_leaves_alone_what_a_person_has_changed_since(tmp_path):
    device = dying(small(others=["Beta?", "Gamma?"]), "Beta?")
    with pytest.raises(Killed):
        explore([device], "Sketch", tmp_path)
    device.on.add("Gamma?")
    (left,) = explore([device], "Sketch", tmp_path).summary.left_behind
    assert device.on == {"Beta?", "Gamma?"} and "Beta" in left.words


def test_a_try_that_was_cut_short_on_a_device_that_starts_afresh_is_listed(tmp_path):
    devices = dying(small(others=["Beta?"]), "Beta?"), small(others=["Beta?"])
    devices[1].traits = Traits(persistent=False, moves_by_itself=False)
    with pytest.raises(Killed):
        explore(devices[:1], "Sketch", tmp_path)
    (left,) = explore(devices[1:], "Sketch", tmp_path).summary.left_behind
    assert "Beta" in left.words and not left.certain
    shutil.rmtree(tmp_path / "logs")
    explore(devices[1:], "Sketch", tmp_path)
    assert (tmp_path / "logs").exists() and not (tmp_path / left.log).exists()


def test_devices_share_the_work_and_one_may_fail(tmp_path):
    class Failing(Sketch):
        def observe(self):
            if len(self.sent) > 3:
                raise DeviceError("The cable came out.")
            return super().observe()

    class InStep(Sketch):
        def act(self, action):
            # Neither gets far ahead of the other, however the threads are scheduled.
            with suppress(BrokenBarrierError):
                step.wait(1)
            super().act(action)

    step = Barrier(2)
    devices = [InStep(), InStep(), Failing()]
    found = []
    result = explore(devices, "Sketch", tmp_path, on_progress=found.append)
    assert len(found) == result.summary.screens - 1
    assert names_in(tmp_path) - set(PEOPLE) == ALL_SCREENS - {"Ada"}
    assert list(map(str, result.errors)) == ["The cable came out."]
    assert all(len(device.tapped) > 5 for device in devices[:2])
    assert sum(Counter(device.tapped)["Vibrate?"] for device in devices) == 2


def test_a_secret_is_in_no_file(tmp_path):
    device = small("Hello hunter2000", "Network")
    device.name = "sketch?token=hunter2000"
    device.links["Hello hunter2000"] = "Profile of hunter2000"
    explore([device], "Sketch", tmp_path, secrets={"NICK": "hunter2000"})
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 8 and not [path for path in files if b"hunter2000" in path.read_bytes()]
    assert "Profile of {{NICK}}" in names_in(tmp_path)
    with pytest.raises(InputError, match="--secret NICK"):
        explore([device], "Sketch", tmp_path)


def test_read_only_tries_no_switch(tmp_path):
    device = small("Display")
    summary = explore([device], "Sketch", tmp_path, config=SessionConfig(read_only=True)).summary
    assert "Dark theme?" not in device.tapped and (summary.screens, summary.held) == (4, 1)


def test_what_only_read_only_held_is_free_to_a_later_use(tmp_path):
    device = small(others=["Beta?", "Delete all files"])
    for _ in range(2):
        assert explore([device], "Sketch", tmp_path, config=SessionConfig(read_only=True)).summary.held == 2
    assert [one.label for one in read_map(tmp_path).app_map.controls() if one.held] == ["Delete all files"]
    assert "Beta?" not in device.tapped
    assert explore([device], "Sketch", tmp_path).summary.held == 1
    assert (device.tapped.count("Beta?"), device.on, device.deleted) == (2, set(), 0)


def test_a_secret_cannot_be_added_to_a_map_that_may_show_it(tmp_path):
    explore([small("Hello hunter2000")], "Sketch", tmp_path)
    with pytest.raises(InputError, match="begun without the secret NICK"):
        explore([small()], "Sketch", tmp_path, secrets={"NICK": "hunter2000"})
    assert read_map(tmp_path).secrets == []


@pytest.mark.parametrize("content", [b'{"city": "Oslo"}', b'{"type": "map", "zoom": 3}\n{"city": "Rome"}'])
def test_another_programs_file_of_that_name_is_left_as_it_is(tmp_path, content):
    (tmp_path / "map.jsonl").write_bytes(content)
    with pytest.raises(InputError, match="does not begin as a map"):
        explore([small()], "Sketch", tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_first_line_that_a_kill_cut_short_is_written_again(tmp_path):
    (tmp_path / "map.jsonl").write_bytes(b'{"type": "ma')
    assert explore([small()], "Sketch", tmp_path).summary.screens == 1


def test_the_view_links_every_screen_and_shows_text_as_text(tmp_path):
    hostile = "<script>x</script>\u202e 设置 😀"
    result = explore([small(hostile, "Display")], "Sketch", tmp_path)
    view = html.fromstring(result.view.read_text(encoding="utf-8"))
    anchors = {f"#{quote(name)}" for name in view.xpath("//section/@id")}
    assert len(anchors) == 5 and set(view.xpath("//a/@href")) == anchors
    assert not view.xpath("//script") and any("<script>x</script>" in text for text in view.xpath("//h2/text()"))


def test_bad_requests_touch_nothing(explored, tmp_path):
    device, blind = Sketch(), Sketch()
    blind.observe = lambda: Page((10, 10))
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    for devices, app, out, message in (
        ([device], "Nothing like it", tmp_path / "new", "No app is called"),
        ([device], "Sketch", tmp_path, "holds other files"),
        ([device], "Other", explored[1], "holds a map of Sketch"),
        ([], "Sketch", tmp_path / "new", "no device"),
        ([blind], "Sketch", tmp_path / "blind", "no view tree"),
    ):
        with pytest.raises(InputError, match=message):
            explore(devices, app, out)
    assert device.sent == [] and not (tmp_path / "new").exists()


def test_the_virtual_phone_is_left_as_it_was(tmp_path):
    phone = Phone(3)
    before = phone.stored()
    summary = explore([DirectDevice(phone)], "Contacts", tmp_path, config=SessionConfig(screenshots=False)).summary
    assert (phone.stored(), phone.irreversible, summary.left_behind, summary.untried) == (before, [], (), 0)
    assert names_in(tmp_path) >= {"Contact", "Edit contact", "Create contact", "Contacts settings", "Group"}
    assert len(named(read_map(tmp_path).app_map, "Contact").samples) > 2 and summary.screens <= 9


@pytest.mark.slow
def test_a_web_app(tmp_path):
    need_chromium()
    site = tmp_path / "site"
    site.mkdir()
    prose = "".join(f"<p>We have sold {number} pairs today.</p>" for number in range(45))
    pages = {
        "index": f'<h1>Shop</h1><p><a href="a.html">Shoes</a></p>{prose}<a href="b.html">Help</a>',
        "a": '<h1>Shoes</h1><label><input type="checkbox">Red</label><button onclick="fetch(`paid`)">Pay</button>',
        "b": "<h1>Help</h1><p>Nine to five</p>",
    }
    for name, body in pages.items():
        head = '<!doctype html><meta name="viewport" content="width=device-width">'
        (site / f"{name}.html").write_text(head + body, encoding="utf-8")
    with served(site) as server, connect(f"web:{server.url}/index.html") as device:
        summary = explore([device], "shop", tmp_path / "map").summary
    assert (summary.screens, summary.held, summary.left_behind) == (3, 1, ()) and "/paid" not in server.asked
    assert all(sample.page.screenshot for sample in read_map(tmp_path / "map").app_map.samples)
