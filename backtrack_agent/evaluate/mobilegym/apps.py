"""MobileGym's apps by id: those that rules are developed on, and those that are only reported on."""

DEVELOPMENT_APPS = (
    "calendar",
    "clock",
    "contacts",
    "notes",
    "reddit",
    "settings",
    "sms",
    "spotify",
    "tencent_meeting",
    "wechat",
)
HELD_OUT_APPS = (
    "alipay",
    "answer_sheet",
    "bilibili",
    "browser",
    "calculator",
    "calculator2",
    "compass",
    "ebay",
    "file_manager",
    "gallery",
    "healthmonitor",
    "map",
    "railway12306",
    "redbook",
    "theme_store",
    "weather",
    "wechat_reading",
    "x",
)
APP_SPLITS = {"development-apps": DEVELOPMENT_APPS, "held-out-apps": HELD_OUT_APPS}
"""By the name that `--split` takes."""
