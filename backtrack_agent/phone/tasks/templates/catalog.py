"""Every task template."""

from backtrack_agent.phone.tasks.templates import money, people, plans, system

TEMPLATES = system.TEMPLATES + people.TEMPLATES + plans.TEMPLATES + money.TEMPLATES
