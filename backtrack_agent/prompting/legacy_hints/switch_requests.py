"""The clauses of an English task that ask to turn a switch on or off."""

import re
from dataclasses import dataclass
from functools import lru_cache

from backtrack_agent.models.spans import is_question, keywords, unquoted

_CLAUSE_END = re.compile(r"[,;.]?\s(then)\s|[,;.]\s|(?<=\?)\s|\s(?:and|but)(?=\sthen\s)|\s(?:and|but)\s")
_STATE = re.compile(
    r"\b(?:(?P<on>enable|activate)|(?P<off>disable|deactivate))\b"
    r"|\b(?:turn|switch|toggle)\s+(?P<first>on|off)\b"
    r"|\s(?P<last>on|off)(?=\W*$|\s(?:for|in)\s)"
)
# A bare "not" will not do, as it occurs in the names of settings.
_NEGATION = re.compile(
    r"n['’]t\b|\b(?:never|without|no longer)\b"
    r"|\bnot\s+(?:\w+(?:ing|ed)|on|off|be|want|need|have|leave|keep|turn|switch|toggle|\w*able|\w*activate)\b"
)
_STATEMENT = re.compile(r"\b(?:whether|if|why|how|is|are|was|were|been)\b|['’]s\s(?:on|off)\b")
_DEMAND = re.compile(r"\b(?:make sure|ensure)\b")
_VERBS = keywords("turn switch toggle enable disable activate deactivate off")
# After a name, these do not make it the name of something else.
_ASIDES = keywords(
    "now again too also first next right immediately today tonight permanently completely mode setting option feature "
    "using via through under within inside if unless so because when while until before after without"
)


@dataclass(frozen=True)
class SwitchRequest:
    clause: str
    wanted: str
    turn: int
    """How often the task says "then" before it."""

    @property
    def subject(self) -> frozenset[str]:
        return keywords(self.clause) - _VERBS

    @property
    def words(self) -> str:
        """The subject as the task words it."""
        return " ".join(word for word in self.clause.split() if keywords(word) & self.subject)

    def is_about(self, name: str) -> bool:
        """One has to hold all the words of the other, and the last says what a thing is.

        "Use Wi-Fi" is Wi-Fi. "Wi-Fi calls" is not, whether the task or the switch says it.
        """
        ours, theirs, last = self.subject, keywords(name), keywords(name.rpartition(" ")[2])
        if not ours & theirs:
            return False
        words = [keywords(word) for word in self.clause.split()]
        end = max((at for at, word in enumerate(words) if word & theirs), default=0)
        # After a name that is only a number, as in "the 8:30 alarm", the next word has to say what it is.
        goes_on = any(map(str.isalpha, name)) and any(word & ours - _ASIDES for word in words[end + 1 : end + 2])
        return (theirs <= ours and not goes_on) or last <= ours <= theirs


@lru_cache(maxsize=64)
def switch_requests(task: str) -> tuple[SwitchRequest, ...]:
    """Questions, statements and prohibitions are no requests."""
    pieces = _CLAUSE_END.split(unquoted(task).casefold())
    requests, turn = [], 0
    for clause, then in zip(pieces[::2], (None, *pieces[1::2]), strict=True):
        turn += bool(then)
        matches = list(_STATE.finditer(clause))
        states = {match["first"] or match["last"] or str(match.lastgroup) for match in matches}
        if (
            len(states) == 1
            and _commands(clause[: matches[-1].end()])
            and not (is_question(clause) and is_question(task))
        ):
            requests.append(SwitchRequest(clause, states.pop(), turn))
    return tuple(requests)


def _commands(start: str) -> bool:
    """`start` is a clause up to its "on" or "off". What follows, such as a reason, does not matter."""
    return not _NEGATION.search(start) and (not _STATEMENT.search(start) or bool(_DEMAND.search(start)))
