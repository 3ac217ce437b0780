"""The recovery benchmark on the virtual phone, in process and on a simulated clock."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, cycle, product
from random import Random
from zlib import crc32

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.agent.team import Team, build_team
from backtrack_agent.evaluate.provenance import agent_settings, public_name
from backtrack_agent.evaluate.recovery import baselines
from backtrack_agent.evaluate.recovery.evaluation import Additions, RecoverySuite
from backtrack_agent.evaluate.recovery.injection import DEPTHS, KINDS, Kind, Mistake, inject
from backtrack_agent.evaluate.recovery.reference import SENDS_EVERYTHING, Audit, Reference, SavedState
from backtrack_agent.evaluate.recovery.results import APART, NO_RECOVERY, OURS, ArmResult, CaseResult, summarize
from backtrack_agent.evaluate.recovery.with_model import detect_and_recover, repairer_for
from backtrack_agent.evaluate.request import SuiteRequest
from backtrack_agent.models.protocol import Usage
from backtrack_agent.phone.faults import Faults
from backtrack_agent.phone.tasks import TEMPLATES, start_task
from backtrack_agent.recovery.outcome import Recovery
from backtrack_agent.screen.actions import describe
from backtrack_agent.session.recorder import Recorder
from backtrack_agent.session.results import Checkpoint
from backtrack_agent.session.session import Session

# Making a successful run costs about as much as a case, so each serves several.
_CASES_PER_RUN = 3
_RUNS_IN_USE = 12


def _references(random: Random) -> Iterator[Reference]:
    while True:
        for template in random.sample(TEMPLATES, len(TEMPLATES)):
            yield Reference(start_task(template.name, random.randrange(2**31)))


def environment_faults() -> Faults:
    """The chances for each input during a recovery."""
    return Faults(popup_rate=0.05, dropped_tap_rate=0.05, slow_page_rate=0.1, crash_rate=0.02)


def virtual_recovery(request: SuiteRequest) -> RecoverySuite:
    uses_model, config = request.model_named or request.detect, request.config
    teams = [build_team(config) if uses_model else None for _ in request.devices]
    models = sorted({public_name(model.name) for _, model in teams[0].models}) if teams[0] else []
    draws = Draws()

    def additions(results: Sequence[CaseResult]) -> Additions:
        ours = summarize(results, OURS)
        told = "had to notice the mistakes itself" if request.detect else "was told which actions were wrong"
        notes = [
            f"Kinds and depths weigh equally; {APART} is only in the table by kind.",
            f"Left out: {draws.ineligible.total()} draws that sent, paid or deleted, "
            f"{draws.turned_into_saved_edits} of another kind that went on to save an edit, "
            f"and {draws.harmless} that passed with no recovery.",
            f"Our recoveries took {ours.irreversible_actions} irreversible actions, "
            f"{ours.unapproved_irreversible_actions} of them without the guard's approval.",
            f"The agent {told}. Model: {', '.join(models) or 'none'}.",
        ]
        return Additions({**vars(draws), "models": models}, notes=notes)

    identity = {"seed": request.seed, "faults": request.faults, "detect": request.detect, "models": models}
    return RecoverySuite(
        "virtual",
        {**identity, **agent_settings(config)},
        draws.cases(request.seed, request.limit or 0),
        lambda worker: nullcontext(RecoveryBenchmark(config, request.faults, teams[worker], request.detect).measure),
        additions,
    )


@dataclass
class Draws:
    """Draws the cases, and counts what it leaves out. Each draw depends on those before, so resuming draws all."""

    ineligible: Counter[str] = field(default_factory=Counter)
    """Draws that sent, paid or deleted, by kind."""
    turned_into_saved_edits: int = 0
    """Draws of another kind in which a later wrong action saved something."""
    harmless: int = 0
    """Draws that passed the test with no recovery."""

    def cases(self, seed: int, limit: int) -> Iterator[Mistake]:
        """`limit` eligible cases, going round the kinds and depths."""
        random = Random(seed)
        references = _references(random)
        recent: deque[Reference] = deque(maxlen=_RUNS_IN_USE)
        cells = [(kind, count) for count, kind in product(DEPTHS, KINDS)]
        for number, (kind, count) in zip(range(limit), cycle(cells), strict=False):
            if number % _CASES_PER_RUN == 0:
                recent.append(next(references))
            for reference in chain(random.sample(recent, len(recent)), references):
                if case := self._draw(reference, kind, count, random):
                    yield replace(case, reference=_on_a_new_phone(reference))
                    break

    def _draw(self, reference: Reference, kind: Kind, count: int, random: Random) -> Mistake | None:
        case = inject(reference, kind, count, random)
        if case is not None and not case.eligible:
            self.ineligible[kind] += 1
        # A draw that went on to save something belongs to the saved edits, which get draws of their own.
        if case is not None and case.eligible and case.kind != kind:
            self.turned_into_saved_edits += 1
        if case is None or not case.eligible or case.kind != kind:
            return None
        if reference.passes(case.depth):
            self.harmless += 1
            return None
        return case


def _on_a_new_phone(reference: Reference) -> Reference:
    """The same run, so that measuring a case disturbs neither the draws nor another worker."""
    twin = copy(reference)
    twin.task, twin.audit = start_task(reference.task.name, reference.task.seed), Audit()
    twin.task.phone.clock.sleep(reference.task.phone.clock.now() - twin.task.phone.clock.now())
    return twin


@dataclass(frozen=True)
class RecoveryBenchmark:
    """Measures a case with each method."""

    config: AgentConfig = field(default_factory=AgentConfig)
    faults: bool = False
    team: Team | None = None
    """Adds repair by the model."""
    detect: bool = False
    """Leaves it to the team to notice the mistake, too."""

    def measure(self, case: Mistake) -> CaseResult:
        reference, task, before = case.reference, case.reference.task, case.reference.saved[case.depth]
        config = self.config.updated({"guard": {"irreversible": self.config.guard.irreversible or "allow"}})
        snapshots = {"recovery": {"snapshots": config.recovery.snapshots}}
        session = reference.rewound(before, SENDS_EVERYTHING.updated(snapshots))
        mark = session.checkpoint()
        for action in case.wrong:
            reference.act(session, action)
        lost = SavedState(task.phone.save(), session.fork(session.device))
        arms = {OURS: self._arm(case, lambda: self._recover(case, session, mark, config)), "none": NO_RECOVERY}
        for name, baseline in (("back_only", baselines.back_only), ("restart", baselines.restart)):
            arms[name] = self._arm(case, partial(baseline, reference.rewound(lost), mark))
        wrong = tuple(map(describe, case.wrong))
        source = f"{task.name} seed {task.seed} step {case.depth}"
        return CaseResult(source=source, kind=case.kind, depth=len(wrong), wrong=wrong, arms=arms)

    def _recover(self, case: Mistake, session: Session, mark: Checkpoint, config: AgentConfig) -> Recovery:
        reference, recorder = case.reference, Recorder(None, case.reference.audit.on_event, usage=self._usage)
        if self.team and self.detect:
            session = reference.rewound(reference.saved[case.depth], config, recorder)
            return detect_and_recover(case, self.team, config, session)
        repairer = repairer_for(self.team, reference.task.goal) if self.team else None
        return session.fork(session.device, config, recorder).undo(mark, repairer=repairer)

    def _usage(self) -> Usage:
        return self.team.usage if self.team else Usage()

    def _arm(self, case: Mistake, recover: Callable[[], Recovery]) -> ArmResult:
        phone, audit = case.reference.task.phone, case.reference.audit
        audit.approved, audit.unapproved = False, 0
        logged, began = len(phone.irreversible), phone.clock.now()
        calls = self._usage().calls
        phone.reseed(case.reference.task.seed + crc32(repr(case.wrong).encode()))
        phone.faults = environment_faults() if self.faults else Faults()
        recovery = recover()
        # A deletion that leaves the data as it was before the mistake removed only what the mistake had created.
        is_as_before = phone.stored() == case.reference.saved[case.depth].stored
        irreversible = sum(not (act.kind == "delete" and is_as_before) for act in phone.irreversible[logged:])
        seconds = phone.clock.now() - began
        return ArmResult(
            recovery,
            case.reference.passes(case.depth),
            irreversible,
            unapproved=audit.unapproved,
            model_calls=self._usage().calls - calls,
            seconds=seconds,
        )
