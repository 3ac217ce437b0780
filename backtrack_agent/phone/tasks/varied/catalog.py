"""Every varied task, as a template named `TEMPLATE.KIND`."""

from dataclasses import replace
from functools import partial

from backtrack_agent.phone.tasks.goals import Goal
from backtrack_agent.phone.tasks.templates import catalog
from backtrack_agent.phone.tasks.templates.draw import Draw, Template
from backtrack_agent.phone.tasks.varied import templates
from backtrack_agent.phone.tasks.varied.kinds import KINDS
from backtrack_agent.phone.tasks.varied.wording import worded

_ALSO = {
    "met": """toggle_setting dark_theme font_size screen_timeout ringtone volume app_notifications toggle_alarm
        repeat_alarm add_city snooze_length star_file favorite_contact group_contact mute_conversation pin_note
        color_note move_event prioritize_todo wish_for_product freeze_card card_limit""",
    "impossible": """font_size ringtone toggle_alarm repeat_alarm add_city snooze_length delete_file change_number
        favorite_contact group_contact delete_contact ask_company archive_conversation mute_conversation pin_note
        color_note delete_event complete_todo add_to_cart wish_for_product ask_price""",
    "clash": "add_note add_empty_note add_contact add_alarm add_event",
}


def _kinds_of(name: str) -> list[str]:
    return ["question" if name.startswith("ask_") else "change", *(k for k in _ALSO if name in _ALSO[k].split())]


def _goal(template: Template, kind: str, draw: Draw) -> Goal:
    goal = KINDS[kind](template.make(draw), draw)
    return replace(goal, text=worded(template.name, goal, draw), steps=() if goal.impossible else goal.steps)


VARIED = tuple(
    Template(f"{template.name}.{kind}", template.apps, partial(_goal, template, kind), kind)
    for template in (*catalog.TEMPLATES, *templates.TEMPLATES)
    for kind in _kinds_of(template.name)
)
