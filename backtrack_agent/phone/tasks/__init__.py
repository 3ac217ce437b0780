"""Tasks on the virtual phone, each with a checker and an expert. An agent is given only the goal's text."""

from backtrack_agent.phone.tasks.instance import Checked, TaskInstance, start_task
from backtrack_agent.phone.tasks.templates.catalog import TEMPLATES

__all__ = ["TEMPLATES", "Checked", "TaskInstance", "start_task"]
