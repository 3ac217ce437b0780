"""The roles that a config asks for, with their models loaded once."""

from dataclasses import dataclass, field

from backtrack_agent.agent.config import AgentConfig, ModelConfig
from backtrack_agent.agent.generator import ModelGenerator
from backtrack_agent.agent.judger import ModelJudger
from backtrack_agent.agent.reflector import ModelReflector
from backtrack_agent.agent.roles import Generator, Judger, Reflector, Verifier
from backtrack_agent.agent.transcript import Transcript
from backtrack_agent.agent.verifier import RuleVerifier
from backtrack_agent.maps.atlas import Atlas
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
    transcript: Transcript = field(default_factory=Transcript)
    """It hears the models' calls if the config says `log_prompts`."""
    atlas: Atlas | None = None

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
        prompt_version=config.prompt_version,
        temperature=config.temperature,
        extra_body=config.extra_body,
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
    loaded = {} if model is None else {config.model.model_dump_json(): model}
    transcript = Transcript()
    models: list[tuple[ModelRole, Model]] = []

    def model_for(role: ModelRole, wanted: ModelConfig) -> Model:
        if (key := wanted.model_dump_json()) not in loaded:
            loaded[key] = load_configured(wanted)
        models.append((role, loaded[key]))
        return transcript.listening_to(loaded[key]) if config.log_prompts else loaded[key]

    if generator is None:
        wanted = config.generator.model or config.model
        generator = ModelGenerator(model_for("generator", wanted), wanted.prompt, wanted.max_tokens)
    verifier = (verifier or RuleVerifier()) if config.verifier.enabled else None
    if not config.judger.enabled:
        judger = None
    elif judger is None:
        wanted = config.judger.model or config.model
        judger = ModelJudger(
            model_for("judger", wanted),
            config.judger.threshold,
            config.judger.outcome,
            wanted.prompt,
            config.judger.always_asks_risk,
        )
    if not config.reflector.enabled:
        reflector = None
    elif reflector is None:
        wanted = config.reflector.model or config.model
        reflector = ModelReflector(model_for("reflector", wanted), wanted.prompt, wanted.max_tokens)
    return Team(generator, verifier, judger, reflector, tuple(models), transcript)
