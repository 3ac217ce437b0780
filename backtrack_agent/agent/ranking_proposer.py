"""Getting an action from a model that ranks: first one of the page's candidates, then its text if it needs one."""

import json
from collections.abc import Sequence
from dataclasses import replace

from backtrack_agent.agent.roles import Proposal, Reflection
from backtrack_agent.models.leads import weighed
from backtrack_agent.models.protocol import Model, Prompt, optional_attributes
from backtrack_agent.models.situation import Situation
from backtrack_agent.models.wording import said
from backtrack_agent.prompting import choices
from backtrack_agent.prompting.choices import ReplyChoice
from backtrack_agent.prompting.map_hints import routes_in_words
from backtrack_agent.prompting.ranking import RankingPrompter
from backtrack_agent.screen.actions import Action, Finish
from backtrack_agent.screen.page import Page

Ranked = list[tuple[ReplyChoice, float]]

_TEXT_TOKENS = 48
# Trying another action first costs little, since the best attempt is redone. Keeping a mistake can cost the task.
_SURE_TO_KEEP = 0.9


class RankingProposer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.prompter = RankingPrompter(optional_attributes(model).prompt_version)
        self._offers = self.prompter.offers

    def propose(self, situation: Situation) -> Proposal | None:
        ranked = self._rank(self.prompter.action_prompt(situation), self._offers.action_choices(situation))
        return self._best(situation, _with_leads(ranked, situation))

    def expect(self, situation: Situation) -> None:
        if expect := optional_attributes(self._model).expect:
            expect(
                self.prompter.action_prompt(situation),
                [choice.text for choice in self._offers.action_choices(situation)],
            )

    def repair(self, situation: Situation, target: Page) -> Proposal | None:
        # Comparing the pages decides when a repair is over.
        options = [choice for choice in self._offers.action_choices(situation) if not isinstance(choice.action, Finish)]
        return self._best(situation, self._rank(self.prompter.repair_prompt(situation, target), options))

    def correct(self, situation: Situation) -> Reflection | None:
        """Guidance composed from the facts of the rejection, and another action. None for a false alarm."""
        guided = self.prompter.with_guidance(situation)
        ranked = self._rank(
            self.prompter.action_prompt(guided, "reflector"), self._offers.action_choices(guided, "reflector")
        )
        ranked = _with_leads(ranked, guided)
        if any(choice == choices.KEEP and chance >= _SURE_TO_KEEP for choice, chance in ranked):
            return None
        proposal = self._best(guided, ranked)
        next_try = f"Instead, {said(proposal.action)}." if proposal else "Nothing is left to try on this page."
        elsewhere = [f"The map suggests {route}." for route in routes_in_words(guided)[:1]]
        return Reflection(" ".join((guided.guidance, *elsewhere, next_try)), proposal)

    def _rank(self, prompt: Prompt, options: Sequence[ReplyChoice]) -> Ranked:
        """The options with their probabilities, best first."""
        if len(options) < 2:
            return [(option, 1.0) for option in options]
        chances = self._model.rank(prompt, [option.text for option in options])
        return sorted(zip(options, chances, strict=True), key=lambda pair: -pair[1])

    def _best(self, situation: Situation, ranked: Ranked) -> Proposal | None:
        """The best ranked action, with its text filled in.

        An action is passed over if no new text is found for it, or if most of its probability lay in rejected texts.
        Otherwise every next best would be one more text for the same field.
        """
        actions = [(choice.action, chance) for choice, chance in ranked if choice.action]
        # Without guidance the model does not know what was rejected, so rank those texts too and discount them.
        as_told = situation if situation.guidance else replace(situation, attempts=())
        rejected_share = 0.0
        for at, (action, chance) in enumerate(actions):
            runner_up = actions[at + 1][1] if at + 1 < len(actions) else 0.0
            if not self._offers.needs_text(situation, action):
                return _proposal(action, chance, runner_up, rejected_share)
            prompt = self.prompter.text_prompt(situation, action)
            offered = self._rank(prompt, self._offers.text_choices(as_told, action))
            texts = [
                pair for pair in offered if not (pair[0].action and self._offers.rejected(situation, pair[0].action))
            ]
            if len(texts) < len(offered):
                rejected_share += chance * sum(pair[1] for pair in offered if pair not in texts)
                if chance * texts[0][1] < runner_up:
                    continue
            for place, (text, share) in enumerate(texts, 1):
                if filled := text.action or self._with_written_text(prompt, situation, action):
                    next_share = texts[place][1] if place < len(texts) else 0.0
                    return _proposal(filled, chance * share, max(runner_up, chance * next_share), rejected_share)
        return None

    def _with_written_text(self, prompt: Prompt, situation: Situation, action: Action) -> Action | None:
        reply = self._model.write(prompt, _TEXT_TOKENS)
        text = reply.text.strip().partition("\n")[0]
        if text.startswith('"'):
            try:
                text = json.JSONDecoder().raw_decode(text)[0]
            except ValueError:
                return None
        elif reply.truncated or text == choices.WRITE.text:
            return None
        filled = choices.with_text(action, text)
        return filled if text and not self._offers.rejected(situation, filled) else None


def _with_leads(ranked: Ranked, situation: Situation) -> Ranked:
    """The model is never told of a map. Its probabilities are weighed against the map's afterwards."""
    if not (leads := situation.open_leads):
        return ranked
    for lead in leads:
        is_new = not any(choice.action and lead.offers(choice.action) for choice, _ in ranked)
        if is_new and not isinstance(lead.action, Finish):
            # The model was not asked about it, as about opening an app that the task does not name.
            ranked = [*ranked, (ReplyChoice(said(lead.action), lead.action), 1 / max(1, len(ranked)))]
    chances = weighed([choice.action for choice, _ in ranked], [chance for _, chance in ranked], leads)
    return sorted(zip((choice for choice, _ in ranked), chances, strict=True), key=lambda pair: -pair[1])


def _proposal(action: Action, chance: float, runner_up: float, rejected_share: float) -> Proposal:
    """Scale the probabilities up to make good the share that went to rejected texts."""
    left = max(1 - rejected_share, chance + runner_up) if rejected_share else 1.0
    return Proposal(action, chance / left, runner_up / left) if left else Proposal(action, 0.0, 0.0)
