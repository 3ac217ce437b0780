"""One small music app, recorded in the layouts of Mobile3M and DroidTask."""

import json
import random
from xml.sax.saxutils import quoteattr

import yaml
from PIL import Image

from backtrack_agent.screen.page import Page

PACKAGE = "com.example.music"


def view(kind, bounds, inner="", **attributes):
    fields = {"class": f"android.widget.{kind}", "package": PACKAGE, "bounds": "[{},{}][{},{}]".format(*bounds)}
    fields |= {name.replace("_", "-"): value for name, value in attributes.items()}
    listed = " ".join(f"{name}={quoteattr(value)}" for name, value in fields.items())
    return f"<android.widget.{kind} {listed}>{inner}</android.widget.{kind}>"


def row_y(index):
    return 350 + 100 * index


def screen(title, *rows, field=None):
    """Appium XML: a heading, perhaps a field, and a list whose rows take the taps for their labels."""
    body = view("TextView", (0, 70, 400, 130), text=title, resource_id=f"{PACKAGE}:id/title")
    if field is not None:
        body += view("EditText", (0, 160, 720, 260), text=field, clickable="true", resource_id=f"{PACKAGE}:id/query")
    lines = ""
    for index, label in enumerate(rows):
        y = row_y(index)
        text = view("TextView", (40, y - 20, 200, y + 20), text=label, resource_id=f"{PACKAGE}:id/label")
        lines += view("LinearLayout", (0, y - 50, 720, y + 50), text, clickable="true")
    body += view("ScrollView", (0, 300, 720, 1184), lines, scrollable="true")
    return f"<hierarchy>{view('FrameLayout', (0, 0, 720, 1280), body)}</hierarchy>"


def click(label):
    attributes = f'id="{PACKAGE}:id/label" package="{PACKAGE}" class="android.widget.TextView" clickable="true"'
    return f"click(<p {attributes}> {label} </p>)"


ACTIONS = {
    click("直播"): 1,
    click("我的"): 2,
    click("设置"): 3,
    "scroll(([360, 963], [360, 521]))": 4,
    f'input(<input id="{PACKAGE}:id/query" class="android.widget.EditText">  </input>, \'晴天, 2\')': 5,
    click("首页"): 6,
}
PAGES = {
    "music0": screen("音乐", "直播", "我的", field=""),
    "music0_1": screen("直播间", "设置", "首页"),
    "music0_2": screen("个人中心", "收藏", "设置"),
    "music0_5": screen("音乐", "直播", "我的", field="晴天, 2"),
    "music0_1_3": screen("设置页", "音质", "主题"),
    "music0_2_3": screen("设置页", "音质", "主题"),
    "music0_2_3_4": screen("设置页", "主题", "关于"),
}
EQUALS = {name: name for name in PAGES} | {"music0_1_3": "music0_2_3"}
TASKS = [
    {"name": "music0_2_3", "task": "1. 点击秘密一\n2. 点击秘密二\n打开设置", "type": "simple"},
    {"name": "music0_2_3_4", "task": "1. 点击秘密一\n2. 点击秘密二\n3. 上滑\n找到关于", "type": "simple"},
    {"name": "music0_5", "task": "1. 输入秘密\n搜索晴天, 2", "type": "simple"},
]


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    return path


def write_mobile3m(root, index_files=True, tasks=TASKS):
    app = root / "music_graph_8100"
    texts = {number: text for text, number in ACTIONS.items()}
    noise = Image.frombytes("L", (36, 64), random.Random(0).randbytes(36 * 64))
    for name in PAGES:
        parts = name.split("_")
        for depth in range(len(parts)):
            page = "_".join(parts[: depth + 1])
            history = [texts[int(number)] for number in parts[1 : depth + 1]]
            write_json(
                app / name / f"{page}.json", {"name": page, "unique_name": EQUALS[page], "history_actions": history}
            )
            (app / name / f"{page}-xml.txt").write_text(PAGES[page], encoding="utf-8")
            noise.save(app / name / f"{page}-screen.png")
    if index_files:
        write_json(app / "all_action_id.json", json.dumps(ACTIONS))
        write_json(app / "data_all2unique.json", json.dumps(EQUALS))
        write_json(app / "all_triple.json", {"num": 1, "data": [["music0_1", 6, "music0"]]})
    if tasks:
        write_json(root / "simple_tasks_sample.json", tasks)
    return app


STATES = {
    "home": screen("Music", "Playlists", "Settings"),
    "home again": screen("Music", "Playlists", "Settings"),
    "lists": screen("Playlists", "Create", field=""),
    "named": screen("Playlists", "Create", field="Jazz"),
    "settings": screen("Settings", "Quality", "Theme"),
    "settings below": screen("Settings", "Theme", "About"),
    "about": screen("About", "Licence"),
}
EVENTS = [
    ("home", "Playlists", "lists"),
    ("lists", {"event_type": "set_text", "text": "Jazz"}, "named"),
    ("named", "Create", "home again"),
    ("home again", "Settings", "settings"),
    ("settings below", "About", "about"),
    ("settings", "Theme", "a state with no file"),
]


def droidbot_views(xml):
    views = []

    def add(node, parent):
        left, top, right, bottom = node.bounds
        fields = {"temp_id": len(views), "parent": parent, "class": node.class_name, "text": node.text or None}
        fields |= {name: getattr(node, name) for name in ("package", "resource_id", "clickable", "scrollable")}
        views.append(fields := fields | {"bounds": [[left, top], [right, bottom]], "visible": True})
        fields["children"] = [add(child, fields["temp_id"]) for child in node.children]
        return fields["temp_id"]

    add(Page.from_xml(xml).tree[0], -1)
    return views


def write_droidbot(folder):
    for number, (state, xml) in enumerate(STATES.items()):
        write_json(folder / "states" / f"state_{number}.json", {"state_str": state, "views": droidbot_views(xml)})
    for number, (start, event, stop) in enumerate(EVENTS):
        views = droidbot_views(STATES[start])
        if isinstance(event, str):
            event = {"event_type": "touch", "view": next(v for v in views if v["text"] == event)}
        else:
            event = event | {"view": next(v for v in views if v["class"].endswith("EditText"))}
        write_json(
            folder / "events" / f"event_{number}.json", {"start_state": start, "stop_state": stop, "event": event}
        )
    return folder


def write_droidtask(folder):
    def record(state, element="", typed="null"):
        return {
            "State": f"<p id=0>Heading</p>\n {element}",
            "Choice": 1 if element else -1,
            "Input": typed,
            "state_str": state,
        }

    tasks = {
        "Create a playlist called Jazz": [
            record("home", "<button id=1>Playlists</button>"),
            record("lists", "<input id=1 ></input>", "Jazz"),
            record("named", "<button id=1>Create</button>"),
            record("home again"),
        ],
        "Show the licence": [record(["settings", "settings below"], "<button id=1>About</button>"), record("about")],
    }
    write_droidbot(folder)
    for number, (goal, records) in enumerate(tasks.items(), start=1):
        (folder / f"task{number}.yaml").write_text(yaml.safe_dump({"task_name": goal, "records": records}), "utf-8")
    return folder
