"""Stand-ins for the models: an encoder that knows a few synonyms, and a ranking model that knows nothing."""

import math

from backtrack_agent.models.protocol import Reply, Usage
from backtrack_agent.models.spans import keywords

SYNONYMS = {"night": "dark", "深色": "dark", "主题": "theme", "legal": "licence", "erase": "delete"}


class WordEncoder:
    def similarities(self, texts, others):
        return [[_cosine(_meaning(text), _meaning(other)) for other in others] for text in texts]


def _meaning(text):
    return {SYNONYMS.get(word, word) for word in keywords(text)} or {text}


def _cosine(one, other):
    return len(one & other) / math.sqrt(len(one) * len(other))


class Ignorant:
    """Every choice is as likely as the next, but for those that start with a key of `likes`."""

    name, dialect, ranks, threshold, prompt_version = "ignorant", "native", True, 0.5, 3

    def __init__(self, likes=None, verdict=lambda prompt: 0.3):
        self.usage, self.prompts, self._likes, self._verdict = Usage(), [], likes or {}, verdict

    def rank(self, prompt, choices):
        self.prompts.append(prompt)
        weights = [next((w for start, w in self._likes.items() if c.startswith(start)), 1.0) for c in choices]
        return [weight / sum(weights) for weight in weights]

    def score(self, prompt):
        self.prompts.append(prompt)
        return self._verdict(prompt)

    def write(self, prompt, max_tokens):
        return Reply("")
