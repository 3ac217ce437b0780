"""The arms of an ablation: one loading of the models, and one budget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from backtrack_agent.agent.config import ABLATIONS, AgentConfig, ablated
from backtrack_agent.agent.judger import ModelJudger, trained_outcome
from backtrack_agent.agent.team import Team

DEFAULT_ACTIONS = 40
FULL = "full"
# Far beyond what the actions can use up. They are there only to end a run that has stopped acting.
_STEPS_AN_ACTION, _CALLS_AN_ACTION, _SECONDS_AN_ACTION = 5, 250, 3600


@dataclass(frozen=True)
class Arm:
    name: str
    config: AgentConfig
    team: Team

    @property
    def warnings(self) -> tuple[str, ...]:
        judger = self.team.judger
        if isinstance(judger, ModelJudger) and (trained := trained_outcome(judger.model)) not in (None, judger.outcome):
            return (f"In the {self.name} arm the judger sees `{judger.outcome}` outcomes, but it learned `{trained}`.",)
        return ()


def arm_names(asked: Sequence[str]) -> tuple[str, ...]:
    """In the order asked for, with `all` spelled out."""
    names = [name for one in asked for name in (ABLATIONS if one == "all" else (one,))]
    for name in names:
        ablated(AgentConfig(), name)
    return tuple(dict.fromkeys(names)) or (FULL,)


def chosen_budget(config: AgentConfig, actions: int | None) -> int | None:
    """The actions that the user allows a run, by the flag or else in the config."""
    in_config = config.limits.actions
    return actions or (None if in_config == AgentConfig().limits.actions else in_config)


def budgeted(config: AgentConfig, actions: int | None) -> AgentConfig:
    """A config in which actions are the one limit that binds. Steps, calls and time would favour some arms."""
    actions = chosen_budget(config, actions) or DEFAULT_ACTIONS
    limits = {
        "actions": actions,
        "steps": actions * _STEPS_AN_ACTION,
        "model_calls": actions * _CALLS_AN_ACTION,
        "seconds": actions * _SECONDS_AN_ACTION,
    }
    return config.updated({"limits": limits})


def arm_of(name: str, config: AgentConfig, team: Team) -> Arm:
    """`team` is the one for `config`. An ablation only takes roles away, or changes what the judger sees."""
    config, judger = ablated(config, name), team.judger
    if isinstance(judger, ModelJudger):
        judger = ModelJudger(judger.model, judger.threshold, config.judger.outcome)
    team = replace(
        team,
        verifier=team.verifier if config.verifier.enabled else None,
        judger=judger if config.judger.enabled else None,
        reflector=team.reflector if config.reflector.enabled else None,
        models=tuple((role, model) for role, model in team.models if getattr(getattr(config, role), "enabled", True)),
    )
    return Arm(name, config, team)
