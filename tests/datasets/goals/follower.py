from backtrack_agent.agent.roles import Proposal
from backtrack_agent.screen.actions import Finish, Swipe, Tap
from backtrack_agent.screen.candidates import candidates


class Follower:
    """A generator that is told the names to tap for each goal, and scrolls down until it sees the next."""

    def __init__(self, names):
        self.names = names

    @classmethod
    def of(cls, goals):
        return cls({g.entry.wordings[0]: [*g.entry.route, *filter(None, [g.entry.switch])] for g in goals})

    def propose(self, situation):
        left = self.names[situation.task][sum(isinstance(action, Tap) for action in situation.history) :]
        if not left:
            return Proposal(Finish())
        offered = candidates(situation.page)
        named = [e for e in situation.page.elements if e.name == left[0] and e.bounds.height > 20]
        taps = [action for action in offered if isinstance(action, Tap) and action.target in (e.target for e in named)]
        scrolls = [action for action in offered if isinstance(action, Swipe) and action.finger == "up"]
        return Proposal([*taps, *scrolls][0])
