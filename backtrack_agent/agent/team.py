"""The roles that a config asks for, with their models loaded once."""

from dataclasses import dataclass

from backtrack_agent.agent.config import AgentConfig, ModelConfig
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.agent.roles import Generator, Judger, Reflector, Verifier
from backtrack_agent.agent.verifier import RuleVerifier
from backtrack_agent.models.loading import load_model
from backtrack_agent.models.protocol import Model, ModelRole, Usage


@dataclass(frozen=True)
class Team:
    """A role that is None is switched off."""

    generator: Generator
    verifier: Verifier | None = None
    judger: Judger | None = None
    reflector: Reflector | None = None
    models: tuple[tuple[ModelRole, Model], ...] = ()

    @property
    def usage(self) -> Usage:
        distinct = {id(model): model for _, model in self.models}
        return sum((model.usage for model in distinct.values()), Usage())


def load_configured(config: ModelConfig) -> Model:
    return load_model(
        config.name,
        base_url=config.base_url,
        dialect=config.dialect,
        adapter=config.adapter,
        device=config.device,
        ranks=config.ranks,
        timeout=config.timeout,
        retries=config.retries,
        api_key_env=config.api_key_env,
    )


def build_team(
    config: AgentConfig,
    model: Model | None = None,
    *,
    generator: Generator | None = None,
    verifier: Verifier | None = None,
    judger: Judger | None = None,
    reflector: Reflector | None = None,
) -> Team:
    """Fill the roles that are switched on and not given. `model` stands for the config's top-level model."""
    loaded = {} if model is None else {config.model: model}
    models: list[tuple[ModelRole, Model]] = []

    def model_for(role: ModelRole, for_role: ModelConfig | None) -> Model:
        wanted = for_role or config.model
        if wanted not in loaded:
            loaded[wanted] = load_configured(wanted)
        models.append((role, loaded[wanted]))
        return loaded[wanted]

    generator = generator or ModelGenerator(model_for("generator", config.generator.model))
    verifier = (verifier or RuleVerifier()) if config.verifier.enabled else None
    if not config.judger.enabled:
        judger = None
    elif judger is None:
        judger = ModelJudger(model_for("judger", config.judger.model), config.judger.threshold, config.judger.outcome)
    if not config.reflector.enabled:
        reflector = None
    elif reflector is None:
        reflector = ModelReflector(model_for("reflector", config.reflector.model))
    return Team(generator, verifier, judger, reflector, tuple(models))
