"""One stage of training, for any roles: the loop, validation and checkpoints."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object
from torch.utils.tensorboard import SummaryWriter

from backtrack_agent.datasets.build.corpus import Corpus, Pack
from backtrack_agent.errors import InputError, ModelError
from backtrack_agent.models.local.manifest import ROLES, Calibration, read_manifest
from backtrack_agent.models.protocol import ModelRole
from backtrack_agent.train import metrics, rewards
from backtrack_agent.train.ahead import prepared_ahead
from backtrack_agent.train.config import Recipe, Rewards, Schedule
from backtrack_agent.train.examples import Example, ExampleMaker, only_finishes_judged, without_pictures
from backtrack_agent.train.folder import CRITIC, OutFolder, StageProgress
from backtrack_agent.train.layout import Layout, PackExamples, lay_out
from backtrack_agent.train.learner import Learner, Tensors
from backtrack_agent.train.losses import ExampleResult, run_pass

ShowProgress = Callable[[str], None]
PICTURES_FOLDER = "pictures"

_LOG_EVERY = 20
_BEST = "best/"
# Elsewhere a long pass costs memory and saves no time, and workers would take the cores that training needs.
_FED_AHEAD = ("cuda",)


@dataclass(frozen=True)
class TrainingStage:
    name: str
    roles: tuple[ModelRole, ...]
    """They share the adapter that the stage trains."""
    schedule: Schedule

    @property
    def is_critic(self) -> bool:
        return self.name == CRITIC


class Trainer:
    def __init__(
        self, stage: TrainingStage, recipe: Recipe, out: OutFolder, accelerator: Accelerator, report: ShowProgress
    ) -> None:
        self._stage, self._recipe, self._out, self._accelerator = stage, recipe, out, accelerator
        self._report = report
        is_fed_ahead = accelerator.device.type in _FED_AHEAD
        self._packs_per_pass, self._workers = (recipe.packs_per_pass, recipe.workers) if is_fed_ahead else (1, 0)
        self._train = Corpus(recipe.data, "train", recipe.after_mistake_share, recipe.easy_share)
        self._validation = Corpus(recipe.data, "validation", recipe.after_mistake_share)
        schedule = stage.schedule
        if schedule.batch_size % accelerator.num_processes:
            raise InputError(f"batch_size is {schedule.batch_size}. Make it a multiple of the number of processes.")
        self._per_epoch = math.ceil(len(self._train.packs(recipe.steps_per_pack, "")) / schedule.batch_size)
        self._total = min(self._per_epoch * schedule.epochs, schedule.max_updates or math.inf)
        self._progress, state = out.resume(stage.name)
        self._chances_of_no: rewards.ChancesOfNo = {}
        if isinstance(schedule, Rewards):
            steps = dict.fromkeys(step for batch in self._batches() for pack in batch for step in pack)
            report(f"{stage.name}: the judger scores the actions of {len(steps)} steps")
            path = out.run / f"{stage.name}-judged.json"
            self._chances_of_no = rewards.judge_steps(recipe, self._train, list(steps), path, accelerator)
        manifest = read_manifest(recipe.out)
        self._calibration, self._version = manifest.calibration, manifest.prompt_version
        self._learner = Learner(recipe, manifest, stage.roles, accelerator, stage.is_critic)
        self._learner.parts.vision.store = out.run / PICTURES_FOLDER if recipe.cache_pictures else None
        self._best = {name.removeprefix(_BEST): value for name, value in state.items() if name.startswith(_BEST)}
        if state:
            self._learner.restore(state)
            report(f"{stage.name}: resuming after update {self._progress.updates}")

    def run(self) -> StageProgress:
        recipe, recent = self._recipe, list[ExampleResult]()
        started = time.monotonic() - self._progress.seconds
        batches = list(islice(enumerate(self._batches()), self._progress.updates, None))
        for layouts in prepared_ahead(self._training_layouts, batches, self._workers):
            if self._share_done() >= 1:
                break
            outcomes, tokens = self._update(layouts)
            recent += outcomes
            # All processes go by one clock, so that they stop together.
            own = time.monotonic() - started, tokens, sum(outcome.dropped for outcome in outcomes)
            seconds, tokens, dropped = map(sum, zip(*gather_object([own]), strict=True))
            updates = self._progress.updates + 1
            self._advance(
                updates=updates,
                seconds=seconds / self._accelerator.num_processes,
                tokens=self._progress.tokens + tokens,
                dropped=self._progress.dropped + dropped,
            )
            is_last = self._share_done() >= 1
            if updates % _LOG_EVERY == 0 or is_last:
                self._log("train", metrics.summarize(gather_object(recent)))
                recent = []
            if not is_last and updates % (recipe.validate_every or self._per_epoch) == 0:
                self._check()
            if not is_last and updates % recipe.save_every == 0:
                self._save()
                if not self._best:
                    self._publish(self._learner.weights(), self._calibration)
        return self._finish()

    def _batches(self) -> Iterator[list[Pack]]:
        """The same batches in every process and after every resume. An epoch's last is filled from its start."""
        size = self._stage.schedule.batch_size
        packs: list[Pack] = []
        for update in range(int(self._total)):
            epoch, at = divmod(update, self._per_epoch)
            if at == 0:
                packs = self._train.packs(
                    self._recipe.steps_per_pack, f"{self._recipe.seed} {self._stage.name} {epoch}"
                )
            yield [packs[index % len(packs)] for index in range(at * size, (at + 1) * size)]

    def _share_done(self) -> float:
        minutes = self._stage.schedule.max_minutes or math.inf
        return max(self._progress.updates / self._total, self._progress.seconds / 60 / minutes)

    def _update(self, layouts: list[Layout]) -> tuple[list[ExampleResult], int]:
        accelerator, learner, schedule = self._accelerator, self._learner, self._stage.schedule
        warmth = min(1.0, (self._progress.updates + 1) / (schedule.warmup_updates + 1))
        learner.set_rate(schedule.learning_rate * warmth * (1 - self._share_done()))
        learner.network.train()
        weight = schedule.supervised_weight if isinstance(schedule, Rewards) else 1.0
        own_packs = schedule.batch_size // accelerator.num_processes
        outcomes, tokens = [], 0
        for layout in layouts:
            with nullcontext() if layout is layouts[-1] else accelerator.no_sync(learner.network):
                result = run_pass(layout, learner.network, learner.parts.vision)
                accelerator.backward((weight * result.supervised + result.reward) / own_packs)
            outcomes += result.outcomes
            tokens += result.tokens
        if not accelerator.clip_grad_norm_(learner.network.parameters(), 1.0).isfinite():
            raise ModelError("The gradient is not a number. Lower learning_rate, and train into another --out.")
        learner.optimizer.step()
        learner.optimizer.zero_grad()
        return outcomes, tokens

    def _own_passes(self, packs: list[Pack]) -> list[list[Pack]]:
        """This process's share of the packs, in the groups that go through the model together."""
        own = packs[self._accelerator.process_index :: self._accelerator.num_processes]
        return [own[at : at + self._packs_per_pass] for at in range(0, len(own), self._packs_per_pass)]

    def _training_layouts(self, numbered_batch: tuple[int, list[Pack]]) -> list[Layout]:
        update, batch = numbered_batch
        return [
            lay_out((self._examples(pack, update) for pack in packs), self._learner.parts, self._recipe)
            for packs in self._own_passes(batch)
        ]

    def _examples(self, pack: Pack, update: int) -> PackExamples:
        random = Random(f"{self._recipe.seed} {update} {pack[0]}")
        maker = ExampleMaker(self._recipe, self._train.pages, self._stage.roles, self._version)
        schedule = self._stage.schedule
        examples: list[Example] = []
        for rows in map(self._train.rows_of, pack):
            is_judged = self._recipe.judgment_share == 1 or random.random() < self._recipe.judgment_share
            examples += maker.supervised(rows if is_judged else only_finishes_judged(rows), random)
            if isinstance(schedule, Rewards):
                examples += maker.weighed(rows, rewards.costs_of(rows, self._chances_of_no, schedule), random)
        has_no_pictures = random.random() < self._recipe.picture_dropout
        return list(map(without_pictures, examples)) if has_no_pictures else examples, random

    def _validation_layout(self, packs: list[Pack]) -> Layout:
        # The generator under a critic tells how rare mistakes are, and is the reflector's baseline.
        roles = ROLES if self._stage.is_critic else self._stage.roles
        maker = ExampleMaker(self._recipe, self._validation.pages, roles, self._version)
        steps = (step for pack in packs for step in pack)
        examples = [each for step in steps for each in maker.supervised(self._validation.rows_of(step), Random(step))]
        return lay_out([(examples, None)], self._learner.parts, self._recipe)

    @torch.no_grad()
    def _validate(self, most: int | None) -> list[ExampleResult]:
        accelerator, learner = self._accelerator, self._learner
        packs: list[Pack] = self._validation.packs(self._recipe.steps_per_pack, "validation")[:most]
        # A sharded model needs as many passes from each process as from any other.
        packs += [()] * (-len(packs) % accelerator.num_processes)
        learner.network.eval()
        outcomes = []
        for layout in prepared_ahead(self._validation_layout, self._own_passes(packs), self._workers):
            outcomes += run_pass(layout, learner.network, learner.parts.vision).outcomes
        return list(gather_object(outcomes))

    def _check(self) -> None:
        """Validate, and remember the weights if they are the best so far."""
        outcomes = self._validate(self._recipe.validation_packs)
        figures = metrics.summarize(outcomes)
        self._log("validation", figures)
        best = self._progress.best_loss
        if self._recipe.keep == "last":
            self._calibration = metrics.calibrate(outcomes)[0]
        elif "loss" in figures and (best is None or figures["loss"] < best):
            self._advance(best_loss=figures["loss"])
            self._best, self._calibration = self._learner.weights(), metrics.calibrate(outcomes)[0]
            # With no checkpoint, a restart would take the published adapter for its starting point.
            self._save()
            self._publish(self._best, self._calibration)

    def _save(self) -> None:
        state = self._learner.state()
        if self._accelerator.is_main_process:
            self._out.save(self._progress, state | {_BEST + name: value for name, value in self._best.items()})

    def _finish(self) -> StageProgress:
        """Choose the weights, and calibrate them on validation data."""
        self._save()
        if self._best:
            self._check()
            self._learner.restore(self._best)
        outcomes = self._validate(self._recipe.calibration_packs)
        calibration, achieved = metrics.calibrate(outcomes)
        self._advance(validation=metrics.summarize(outcomes) | achieved)
        self._log("kept", self._progress.validation)
        if dropped := self._progress.dropped:
            why = (
                "no candidate of the page is right" if self._recipe.ranks else "the dialect has no call for the action"
            )
            self._report(f"{self._stage.name}: {dropped:,} training examples taught nothing, since {why}")
        self._publish(self._learner.weights(), calibration)
        if self._accelerator.is_main_process:
            self._out.finish(self._progress)
        self._accelerator.wait_for_everyone()
        return self._progress

    def _publish(self, weights: Tensors, calibration: Calibration) -> None:
        if self._accelerator.is_main_process:
            write = partial(self._learner.write_adapter, weights)
            self._out.publish(self._progress, self._stage.roles, write, calibration)

    def _advance(self, **changes: object) -> None:
        self._progress = self._progress.model_copy(update=changes)

    def _log(self, kind: str, figures: dict[str, float]) -> None:
        if not self._accelerator.is_main_process:
            return
        progress = self._progress
        with SummaryWriter(self._out.run / "tensorboard" / self._stage.name) as board:
            for name, value in figures.items():
                board.add_scalar(f"{kind}/{name}", value, progress.updates)
        shown = (
            f"{k.removesuffix('_accuracy')} {v:.3f}"
            for k, v in figures.items()
            if k.endswith(("accuracy", "auroc")) or k in ("loss", "reward_loss")
        )
        place = f"update {progress.updates} ({self._share_done():.0%}, {progress.seconds / 60:.1f} min)"
        speed = f"; {progress.tokens / progress.seconds:.0f} tokens/s" if kind == "train" else ""
        self._report(f"{self._stage.name} {place} {kind}: {', '.join(shown)}{speed}")
