"""Finding an app by the name that a person would use, and starting it."""

import re

from backtrack_agent.devices.android.link import BadRead, Link
from backtrack_agent.devices.protocol import App
from backtrack_agent.errors import ActionRefused

_LAUNCHER_INTENT = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
# Both make a new task. The first resumes an existing one, as the launcher does; the second empties it.
_RESUME, _AFRESH = "0x10200000", "0x10008000"
_COMPONENT = re.compile(r"^\s*([A-Za-z][\w.]*)/([\w.$]+)\s*$", re.MULTILINE)
_FILLER = frozenset(("com", "org", "net", "android", "google", "app", "apps", "mobile", "client", "main", "ui", "sec"))

# Android's shell gives no labels. These are the names that a package, or its last part, does not spell.
_NAMES = {
    "settings": ("Settings", "设置"),
    "deskclock": ("Clock", "时钟"),
    "clockpackage": ("Clock", "时钟"),
    "contacts": ("Contacts", "联系人", "通讯录"),
    "dialer": ("Phone", "电话"),
    "messaging": ("Messages", "SMS", "短信", "信息"),
    "mms": ("Messages", "SMS", "短信", "信息"),
    "documentsui": ("Files", "文件"),
    "myfiles": ("My Files", "Files"),
    "camera": ("Camera", "相机"),
    "camera2": ("Camera", "相机"),
    "GoogleCamera": ("Camera", "相机"),
    "gallery3d": ("Gallery", "相册"),
    "calendar": ("Calendar", "日历"),
    "calculator2": ("Calculator", "计算器"),
    "popupcalculator": ("Calculator", "计算器"),
    "sbrowser": ("Samsung Internet", "Internet"),
    "com.android.vending": ("Play Store", "Google Play"),
    "com.google.android.gm": ("Gmail",),
    "com.google.android.apps.docs": ("Drive",),
    "com.google.android.apps.youtube.music": ("YouTube Music",),
    "com.google.android.googlequicksearchbox": ("Google",),
    "com.facebook.katana": ("Facebook",),
    "com.facebook.orca": ("Messenger",),
    "com.spotify.music": ("Spotify",),
    "com.twitter.android": ("X", "Twitter"),
    "com.reddit.frontpage": ("Reddit",),
    "com.amazon.mShop.android.shopping": ("Amazon",),
    "com.zhiliaoapp.musically": ("TikTok",),
    "org.telegram.messenger": ("Telegram",),
    "org.thoughtcrime.securesms": ("Signal",),
    "com.tencent.mm": ("WeChat", "微信"),
    "com.tencent.mobileqq": ("QQ",),
    "com.eg.android.AlipayGphone": ("Alipay", "支付宝"),
    "com.taobao.taobao": ("Taobao", "淘宝"),
    "com.jingdong.app.mall": ("JD", "京东"),
    "com.xunmeng.pinduoduo": ("Pinduoduo", "拼多多"),
    "com.sankuai.meituan": ("Meituan", "美团"),
    "com.ss.android.ugc.aweme": ("Douyin", "抖音"),
    "com.xingin.xhs": ("Xiaohongshu", "RedNote", "小红书"),
    "com.sina.weibo": ("Weibo", "微博"),
    "com.autonavi.minimap": ("Amap", "高德地图"),
    "tv.danmaku.bili": ("Bilibili", "哔哩哔哩"),
}


def names_of(package: str) -> tuple[str, ...]:
    """What people may call a package, the likeliest first."""
    last = (_words(package) or [package])[-1]
    return _NAMES.get(package) or _NAMES.get(last) or (last.replace("_", " ").capitalize(),)


def find_package(wanted: str, packages: list[str]) -> str:
    """The one package that is `wanted`, has that name, or else has all of its words as parts."""
    plain, words = _plain(wanted), {_plain(word) for word in wanted.split()} - {"app", "the", ""}
    for matches in (
        [package for package in packages if package.casefold() == wanted.strip().casefold()],
        [package for package in packages if plain and plain in map(_plain, names_of(package))],
        [package for package in packages if plain in map(_plain, _words(package))],
        [p for p in packages if words and words <= {_plain(part) for part in (*p.split("."), *names_of(p))}],
    ):
        if len(matches) > 1:
            raise ActionRefused(
                f"Several apps match {wanted!r}: {', '.join(matches[:10])}. Give one of these packages."
            )
        if matches:
            return matches[0]
    known = ", ".join(sorted({names_of(package)[0] for package in packages})[:40])
    raise ActionRefused(f"No app is called {wanted!r}. Give its package, tap its icon, or open one of: {known}.")


def _words(package: str) -> list[str]:
    return [part for part in package.split(".") if part not in _FILLER]


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


class Launcher:
    """Uses `am start`, since `monkey`, the client's way, resets the rotation lock and hides its failures."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._activities: dict[str, str] = {}

    def apps(self) -> tuple[App, ...]:
        self._activities = self._activities or self._link.read("list the apps", self._query)
        return tuple(App(package, names_of(package)[0]) for package in self._activities)

    def find(self, wanted: str) -> str:
        try:
            return find_package(wanted, [app.package for app in self.apps()])
        except ActionRefused:
            # It may have been installed since the list was made.
            self._activities = {}
            return find_package(wanted, [app.package for app in self.apps()])

    def start(self, package: str, afresh: bool = False) -> None:
        """Bring a package that `find` returned to the front: where it was left, or else on its first page."""
        if afresh:
            self._link.send_command("am", "force-stop", package)
        flags, component = _AFRESH if afresh else _RESUME, f"{package}/{self._activities[package]}"
        output = self._link.send_command("am", "start", *_LAUNCHER_INTENT, "-f", flags, "-n", component)
        if failure := re.search(r"^(Error: |java\.lang\.|Security exception).*", output, re.MULTILINE):
            raise ActionRefused(
                f"Android would not start {package} ({failure[0].strip()[:200]}). Tap its icon instead."
            )

    def _query(self) -> dict[str, str]:
        output = self._link.shell("cmd", "package", "query-activities", "--brief", *_LAUNCHER_INTENT)
        activities: dict[str, str] = {}
        for package, activity in _COMPONENT.findall(output.decode(errors="replace")):
            activities.setdefault(package, activity)
        if not activities:
            raise BadRead("`cmd package` listed none (it needs Android 7 or later)")
        return dict(sorted(activities.items()))
