"""Tasks on the virtual phone, each with a checker and an expert. An agent is given only the goal's text."""

from backtrack_agent.phone.tasks.instance import Checked, TaskInstance, start_task, template_named
from backtrack_agent.phone.tasks.templates.catalog import TEMPLATES
from backtrack_agent.phone.tasks.varied.catalog import VARIED

__all__ = ["TEMPLATES", "VARIED", "Checked", "TaskInstance", "start_task", "template_named"]
