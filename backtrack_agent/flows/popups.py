"""Telling a dialog that only interrupts from one that belongs to the task or reports its failure."""

import re

from backtrack_agent.flows.lookup import in_front
from backtrack_agent.recovery.cues import cues
from backtrack_agent.recovery.places import BACK
from backtrack_agent.recovery.words import Phrases, only_informs, plain, words
from backtrack_agent.screen.actions import DeviceAction, Tap
from backtrack_agent.screen.candidates import touch_point
from backtrack_agent.screen.page import Page

# "Cannot" is left out, since a question about deleting says that it cannot be undone.
_FAILURE = Phrases([
    "error", "failed", "failure", "unable to", "could not", "couldn't", "can't save", "cannot save", "went wrong",
    "incorrect", "invalid", "denied", "declined", "rejected", "not allowed", "not saved", "not sent", "insufficient",
    "unsuccessful", "失败", "失敗", "错误", "錯誤", "出错", "不足", "エラー", "실패", "오류", "fehler",
    "fehlgeschlagen", "erreur", "échec", "falló", "erro", "falha", "errore", "ошибка", "не удалось",
])  # fmt: skip
_SUCCESS = Phrases([
    "saved", "added", "created", "updated", "archived", "moved", "renamed", "done", "已保存", "已添加",
])  # fmt: skip
# These tell of success only as the end of a headline. "Complete your profile" and "It was changed elsewhere" refuse.
_HEADLINE = re.compile(
    r"(?:\w+ ){0,2}(?<!was )(?<!been )"
    r"(?:complete|changed|applied|removed|restored|copied|posted|published|scheduled)[.!]?"
    r"|已(?:更新|移除|复制)"
)
_NEGATION = Phrases(["not", "no", "nothing", "never", "cannot", "can't", "wasn't", "isn't", "未", "没有", "无法"])


def tells_of_failure(text: str) -> bool:
    return bool(_FAILURE.found_in(text))


def tells_of_success(text: str) -> bool:
    is_denied = tells_of_failure(text) or _NEGATION.found_in(text)
    is_told = cues().done.found_in(text) or _SUCCESS.found_in(text) or _HEADLINE.fullmatch(plain(text))
    return bool(is_told) and not is_denied


def is_receipt(page: Page) -> bool:
    """Whether a dialog says that something has been done."""
    return bool(cues().done.found_in(page.question))


def could_be_popup(page: Page) -> bool:
    """Whether a page is a dialog that says something, and takes no text or choice. A menu says nothing."""
    if not page.is_dialog or page.crashed or not page.question or tells_of_failure(page.question):
        return False
    return not any(element.role in ("field", "radio", "slider") for element in in_front(page))


def way_past(page: Page) -> DeviceAction:
    """The action that closes a pop-up and agrees to nothing."""
    buttons = [element for element in in_front(page) if element.role == "button" and element.node.enabled]
    for phrases in (words().dismiss, words().decline, *[words().acknowledge] * only_informs(page)):
        for button in buttons:
            if button.name in phrases and (point := touch_point(button, page)):
                return Tap(*point, button.target)
    return BACK
