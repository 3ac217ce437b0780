"""What a label says by itself: a command that cannot be taken back, a price, a yes or a no."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from backtrack_agent.recovery.concerns.lexicon import Language, begins, is_one_of, languages_of
from backtrack_agent.recovery.concerns.phrases import PhraseList, bare, fold

_CURRENCY = (
    r"(?:\b(?:us|r|a|c|hk|nt|s|mx|ca|au))?[$£¥€₩₪₫₱₴₹₺₽฿৳]|[元円원]|บาท|ر\.س|د\.ا"
    r"|(?<![^\W\d])(?:usd|eur|gbp|cny|rmb|jpy|inr|chf|aed|sar|rp|rs|rm|kr|zł|tl|đ|руб|грн)(?![^\W\d])\.?"
)
_AMOUNT = r"\d(?:[\d.,]|\s\d{3})*"
_PRICE = re.compile(rf"(?:{_CURRENCY})\s?{_AMOUNT}|{_AMOUNT}\s?(?:{_CURRENCY})")
_CAMEL_CASE = re.compile(r"[a-z]{3,}(?:[A-Z][a-z]+)+")
# "Order #4411" names a record, where "Order 2" and "Bid 1500" may be commands.
_REFERENCE = re.compile(r"\s*(#|№|no\.|\d{5})")
_LONGEST_TEXT = 600
_ID_PREFIXES = ("action ", "menu ")
_CLAUSE_END = re.compile(r"[,.:;!?&+|·—]\s*$")


class Command(NamedTuple):
    words: str
    leads: bool
    """It starts the label."""


@lru_cache(maxsize=4096)
def command_in(text: str, is_id: bool = False) -> Command | None:
    """The first irreversible command in a text. In an id, a noun counts only at the end: not in `post_image`."""
    folded = fold(_in_words(text[:_LONGEST_TEXT]))
    readings = [reading for language in languages_of(folded) for reading in _readings(language, folded, is_id)]
    # Spanish and Portuguese share "enviar", and only one of them knows the "não" before it.
    excused = {match.span() for match, is_excused in readings if is_excused}
    first = min((match for match, _ in readings if match.span() not in excused), key=re.Match.start, default=None)
    return first and Command(first[0], leads=not any(map(str.isalpha, folded[: first.start()])))


def _in_words(label: str) -> str:
    """An icon's description is often its name in the code, such as `sendMessage`. A brand begins with a capital."""
    return re.sub(r"(?=[A-Z])", " ", label) if _CAMEL_CASE.fullmatch(label) else label


def _readings(language: Language, text: str, is_id: bool) -> Iterator[tuple[re.Match[str], bool]]:
    """Each command of a language, and whether the words around it make it harmless."""
    for kind in ("delete", "verbs", "nouns", "names"):
        phrases: PhraseList = getattr(language, kind)
        for match in phrases.matches(text):
            before, after = text[: match.start()], text[match.end() :]
            is_noun = kind in ("nouns", "names")
            stands_alone = not re.match(r"[\s'-]*[^\W\d]", after) or language.linkers.begins(after)
            if kind == "names":
                stands_alone = stands_alone and not _REFERENCE.match(after)
                counts = stands_alone and (_starts_clause(language, before) or (is_id and before in _ID_PREFIXES))
            elif is_id and is_noun:
                counts = stands_alone
            else:
                counts = kind not in language.must_lead or _starts_clause(language, before)
            if counts:
                is_topic = is_noun and not language.linkers.begins(after) and not has_price(text)
                yield match, _is_excused(language, match) or (is_topic and bool(language.topics.found_in(text)))


def _starts_clause(language: Language, before: str) -> bool:
    words = _PRICE.sub("", before)
    return not any(map(str.isalpha, words)) or bool(_CLAUSE_END.search(words)) or language.openers.ends(words)


def _is_excused(language: Language, match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    # A comma ends a negation: "No, send it".
    is_negated = language.not_before.ends(text[:start]) and not _CLAUSE_END.search(text[:start])
    if is_negated or (text[end:].lstrip()[:1].isalpha() and language.not_after.begins(text[end:])):
        return True
    if any(found.start() <= start < found.end() for found in language.harmless.matches(text)):
        return True
    clears = language.delete.begins(text[start:])
    return bool(clears and language.views.found_in(text) and not language.records.found_in(text))


def has_price(text: str) -> bool:
    return _PRICE.search(fold(text)) is not None


def is_offer(text: str) -> bool:
    """Whether a label is a price and little else, as in "$4.99" or "Get it for €5 a month"."""
    rest, prices = _PRICE.subn(" ", fold(text))
    remains = (language.offers.removed_from(rest) for language in languages_of(rest))
    is_signed = rest.lstrip().startswith(("+", "-", "−"))
    costs = prices > 0 and not is_signed and re.search("[1-9]", fold(text)) is not None
    return costs and any(not any(map(str.isalpha, left)) for left in (rest, *remains))


def offers_at_a_price(text: str) -> bool:
    """Whether a label leads with a verb and names a price, as "Rent in HD for $3.99" does."""
    is_free = re.search("[1-9]", fold(text)) is None
    return has_price(text) and not is_free and begins(lambda language: language.takes, text)


def says_no(text: str) -> bool:
    return is_one_of(lambda language: language.refuse, text)


def says_yes(text: str) -> bool:
    return not says_no(text) and (
        begins(lambda language: language.confirm, text) or is_one_of(lambda language: language.agree, text)
    )


def homograph_in(label: str, page_text: str) -> str | None:
    """A command such as Turkish "Sat", which is a weekday unless the rest of the page is Turkish."""
    folded = fold(label)
    fitting = (language for language in languages_of(folded) if folded in language.homographs)
    return bare(folded) if any(language.signs.found_in(fold(page_text)) for language in fitting) else None
