"""What people call apps, and which app a name means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from backtrack_agent.errors import ActionRefused

_FILLER = frozenset((
    "com", "org", "net", "android", "google", "app", "apps", "mobile", "client", "main", "ui", "sec",
    "pro", "free", "lite", "beta", "release", "view", "activity",
))  # fmt: skip
_SMALL_WORDS = frozenset(("app", "the", "for", "by", "system", ""))
# Models also write Google-Calendar and SimpleSMSMessenger.
_JOINT = re.compile(r"[-_]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# Chinese and Japanese put no spaces between words.
_UNSPACED = "\u3040-\u9fff"
_MAKERS = frozenset((
    "google", "samsung", "xiaomi", "huawei", "honor", "oppo", "vivo", "oneplus", "motorola", "sony", "microsoft",
    "meta", "amazon", "adobe", "mozilla", "tencent", "android",
))  # fmt: skip
_MAKERS_IN_CHINESE = {
    "谷歌": "google", "三星": "samsung", "小米": "xiaomi", "华为": "huawei", "微软": "microsoft", "腾讯": "tencent",
}  # fmt: skip
# Words that say no more than that it is an app of this phone.
_PADDING = re.compile(
    "^(?:the )?(?:(?:my|phone|device|default|stock|built-in) |系统|手机)?"
    "|(?:(?<![a-z])app(?:lication)?|应用程序|应用|软件|客户端)$"
)

# Other names for an app than its label, which also serve where the label cannot be read.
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
    "com.android.chrome": ("Chrome", "Chrome Browser", "Chrome浏览器", "谷歌浏览器"),
    "org.mozilla.firefox": ("Firefox", "Firefox Browser", "火狐浏览器"),
    "com.whatsapp": ("Whatsapp", "WhatsApp Messenger"),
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


def unique_names(labels: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The name under which each app is offered. An app is a package, or `package/activity` for a further icon."""
    names = {app: (*own, *_names_of(app))[0] for app, own in labels.items()}
    uses = Counter(map(_plain, names.values()))
    return {app: f"{name} ({app})" if uses[_plain(name)] > 1 else name for app, name in names.items()}


def find_package(wanted: str, packages: Sequence[str], labels: Mapping[str, Sequence[str]] | None = None) -> str:
    """The one app that is `wanted`, has that name, or else has all of its words. `labels` are as for `unique_names`."""
    known = {app: (labels or {}).get(app, ()) for app in packages}
    offered, exact = unique_names(known), wanted.strip().casefold()
    itself = [app for app in packages if exact in (app.casefold(), offered[app].casefold())]
    for matches in chain([itself], *(_matches(spelling, known) for spelling in _spellings(wanted))):
        if len(matches) > 1:
            choices = ", ".join(offered[app] for app in matches[:10])
            raise ActionRefused(f"Several apps match {wanted!r}: {choices}. Give one of these.")
        if matches:
            return matches[0]
    choices = ", ".join(sorted(offered.values())[:40])
    raise ActionRefused(f"No app is called {wanted!r}. Give its package, tap its icon, or open one of: {choices}.")


def _spellings(wanted: str) -> list[str]:
    """The name, and then what else it may stand for."""
    bare = _plain(_PADDING.sub("", wanted.strip().casefold()))
    translated = [
        maker + bare.removeprefix(word) for word, maker in _MAKERS_IN_CHINESE.items() if bare.startswith(word)
    ]
    return [wanted, _JOINT.sub(" ", wanted), bare, *translated, *([f"{wanted.strip()}s"] if len(bare) > 3 else [])]


def _matches(wanted: str, labels: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """The apps that fit a name by each rule in turn, the strictest first."""
    names = {app: (*own, *_names_of(app)) for app, own in labels.items()}
    words, plain = [word for word in map(_plain, wanted.split()) if word not in _SMALL_WORDS], _plain(wanted)

    def called(name: str) -> list[str]:
        return [app for app in names if name and name in map(_plain, names[app])]

    yield [app for app in names if plain and plain == _plain(names[app][0])]
    yield called(plain) or called("".join(words))
    yield [app for app in names if plain in map(_plain, _words(app))]
    yield [app for app in names if words and set(words) <= set(map(_plain, (*app.split("."), *names[app])))]
    if maker := next((maker for maker in _MAKERS if plain.startswith(maker)), None):
        unbranded = called(plain.removeprefix(maker)) or called("".join(words).removeprefix(maker))
        yield [app for app in unbranded if maker in app.split(".")]
        # "Google Calendar" can mean Android's own calendar, but not Samsung's.
        yield [app for app in unbranded if not _MAKERS.intersection(app.split(".")) - {"android"}]
    yield [app for app in names if any(_is_store_name(words, label, app) for label in labels[app])]
    yield [app for app in names if any(_is_short_name(words, label) for label in labels[app])]


def _is_store_name(words: list[str], label: str, app: str) -> bool:
    """Whether the words are a label and more from the package, as "Simple Draw Pro" is for an icon called Draw."""
    own = set(map(_plain, label.split())) - _SMALL_WORDS
    return bool(own) and own <= set(words) and all(word in app.casefold() for word in set(words) - own)


def _is_short_name(words: list[str], label: str) -> bool:
    """Whether the words are whole words of a label, or the start of an unspaced one."""
    parts = set(map(_plain, re.findall(f"[{_UNSPACED}]+|[^\\s{_UNSPACED}]+", label)))
    starts = {part[:end] for part in parts if re.match(f"[{_UNSPACED}]", part) for end in range(2, len(part))}
    return bool(words) and set(words) <= parts | starts


def _names_of(app: str) -> tuple[str, ...]:
    """What people may call an app, going by its package, the likeliest first."""
    last = (_words(app) or [app])[-1]
    return _NAMES.get(app) or _NAMES.get(last) or (last.replace("_", " ").capitalize(),)


def _words(app: str) -> list[str]:
    """A further icon goes by its activity alone, so that its package's names keep meaning the first."""
    return [app.rpartition(".")[2]] if "/" in app else [part for part in app.split(".") if part not in _FILLER]


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
