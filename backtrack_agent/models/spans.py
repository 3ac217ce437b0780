"""Pieces of the task and of screens that a small model can pick instead of writing them out."""

import re
from collections.abc import Iterator
from functools import lru_cache

from backtrack_agent.screen.page import Page

_MOST_CHARS = 2000
_MOST_SEEN = 24
_MOST_RUN_WORDS = 4
_QUOTED = re.compile(r"\"([^\"]+)\"|“([^”]+)”|‘([^’]+)’|「([^」]+)」|《([^》]+)》|(?<!\w)'(.+?)'(?!\w)")
_VALUE = re.compile(
    r"\{\{?[\w:.-]+\}\}?|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|https?://\S*[\w/]|[\w-]+\.[A-Za-z]\w{1,3}\b"
    r"|(?:\+|\((?=\d+\)))?\d+(?:(?:[:./,-]|\) ?)\d+)*"
)
_PRICE = re.compile(r"[$€£¥₹]\d+(?:[.,]\d+)*")
_LONG_NUMBER = re.compile(r"\+?\(?\d[\d ()-]{5,}\d")
_AFTER_CUE = re.compile(
    r"(?:[:：]\s+|：|\b(?:saying|says|that|named|called|titled|for|to|as)\s+|搜索|输入)"
    r"(?=(.+?)(?:[.!?。]?$|[,，;。]|\. ))"
)
_WORD = re.compile(r"[^\s\"“”,;!?，。；！？、]*[^\s\"“”,;!?，。；！？、.:]")
_SMALL_WORDS = frozenset({
    "a", "an", "and", "as", "at", "by", "called", "for", "from", "in", "into", "is", "it", "my", "named",
    "of", "on", "or", "please", "saying", "that", "the", "then", "titled", "to", "with",
})  # fmt: skip
_KEYWORD = re.compile(r"(?=([\u4e00-\u9fff]{2}))|([^\W_\u4e00-\u9fff]+)")
_QUESTION = re.compile(
    r"(?:^|[.,:;!]\s+)(?:what|which|who|whose|when is|where|how (?:many|much|long|old|far)|is|are|does|did)\b"
    r"|^find (?:my|the)\b(?!.*\b(?:and|then)\b)"
    r"|\b(?:tell me|find out|let me know|look up|answer with|report the)\b|多少|什么|哪|是否|告诉我",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"(?:please,? )?(?:can|could|would|will) you\b", re.IGNORECASE)


def is_question(task: str) -> bool:
    """Whether a task wants an answer. "Could you ...?" is a request, and a quoted question is text to type."""
    bare = unquoted(task)
    return bool(_QUESTION.search(bare)) or (bare.endswith(("?", "？")) and not _REQUEST.match(bare))


def unquoted(task: str) -> str:
    """The task without the text that it quotes."""
    return _QUOTED.sub("", task[:_MOST_CHARS]).strip()


def shared_words(task: str, text: str) -> int:
    """How many of the task's keywords occur in a text."""
    return len(keywords(task) & keywords(text))


def task_words(task: str, text: str, shared: bool) -> list[str]:
    """The task's keywords, in order, that occur in a text; or, without `shared`, those that do not."""
    held = keywords(text)
    words = (word for word in _WORD.findall(task[:_MOST_CHARS]) if keywords(word))
    return list(dict.fromkeys(word for word in words if (keywords(word) <= held) == shared))


@lru_cache(maxsize=8192)
def keywords(text: str) -> frozenset[str]:
    """The words of a text, without stop words. In Chinese each pair of characters stands for a word."""
    words = _KEYWORD.findall(text[:_MOST_CHARS].casefold())
    return frozenset((pair or word).removesuffix("s") for pair, word in words if word not in _SMALL_WORDS) - {""}


def marked_spans(text: str) -> Iterator[str]:
    """The text's quotations, placeholders, addresses and numbers."""
    text = text[:_MOST_CHARS]
    yield from (match.group(match.lastindex or 0) for match in _QUOTED.finditer(text))
    rest = _QUOTED.sub('"', text)
    yield from _LONG_NUMBER.findall(rest)
    yield from _VALUE.findall(rest)
    yield from _PRICE.findall(rest)


def phrases(text: str) -> Iterator[str]:
    """Unquoted runs of words that could be a value: names, what follows a cue, then any few words."""
    text = _QUOTED.sub('"', text[:_MOST_CHARS])
    runs = list(_runs(text))
    yield from (run for start, run in runs if (start or " " in run) and all(word[0].isupper() for word in run.split()))
    yield from (phrase for phrase in _AFTER_CUE.findall(text) if '"' not in phrase)
    yield from (run for start, run in runs if start)


def word_runs(text: str) -> list[str]:
    """Every unquoted run of a few words, for any of them could be a value. Names come first, then the shortest."""
    text = _QUOTED.sub('"', text[:_MOST_CHARS])
    words = list(_WORD.finditer(text))
    runs = [
        (first.start(), text[first.start() : last.end()].removesuffix("'s"))
        for length in range(_MOST_RUN_WORDS)
        for first, last in zip(words, words[length:], strict=False)
        if keywords(first[0]) and keywords(last[0])
    ]
    return [
        run for start, run in sorted(runs, key=lambda each: not (each[0] and each[1][0].isupper())) if '"' not in run
    ]


def _runs(text: str) -> Iterator[tuple[int, str]]:
    words = list(_WORD.finditer(text))
    for length in (1, 2, 3):
        for first, last in zip(words, words[length - 1 :], strict=False):
            run = text[first.start() : last.end()]
            if _WORD.findall(run) == run.split() and _SMALL_WORDS.isdisjoint(run.casefold().split()):
                yield first.start(), run.removesuffix("'s")


def page_texts(page: Page) -> list[str]:
    """The texts that a page shows, those outside controls first. A password is left out."""
    shown = sorted((e for e in page.elements if not e.node.password), key=lambda e: e.owner is not None)
    texts = (e.value if e.role in ("field", "slider") else e.node.text for e in shown)
    return list(dict.fromkeys(text.strip()[:200] for text in texts if text.strip()))


def remember(seen: tuple[str, ...], page: Page) -> tuple[str, ...]:
    """`Situation.seen` after leaving a page: its texts that hold a value or a sentence are added."""
    worthy = [text for text in page_texts(page) if len(text.split()) > 3 or any(marked_spans(text))][:8]
    return (*(text for text in seen if text not in worthy), *reversed(worthy))[-_MOST_SEEN:]
