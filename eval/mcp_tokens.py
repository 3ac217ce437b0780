"""How many tokens the MCP server's `observe` takes, on every recorded page under a folder.

    python eval/mcp_tokens.py REAL_DIR [--tokenizer openai-community/gpt2] [--out eval/results/mcp-tokens.json]

A page is an XML dump or a DroidBot state. `names_read_back` is the share of the listed controls for which the listed
name, given to `act`, picks that control and no other.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles

from tokenizers import Tokenizer

from backtrack_agent.errors import PageError, UnreadableReply
from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.mcp.listing import listing
from backtrack_agent.models.dialects.native import parse
from backtrack_agent.screen.actions import target_of
from backtrack_agent.screen.candidates import is_control
from backtrack_agent.screen.page import Page
from backtrack_agent.textfiles import write_atomically

STRING = r'"(?:[^"\\]|\\.)*"'
CONTROL = re.compile(rf"(button|field|switch|radio|tab|slider) ({STRING}(?: \((?:{STRING}|[^()]*)\))?(?: #\d+)?)(.*)")


def names_read_back(page: Page, text: str) -> list[bool]:
    """For each listed control that can be used. The list has one line for each control, in the page's order."""
    lines = filter(None, map(CONTROL.fullmatch, text.split("\n")))
    results = []
    for line, control in zip(lines, filter(is_control, page.elements), strict=False):
        if line[3] not in (" disabled", " under the keyboard"):
            try:
                action = parse(f'type "x" into {line[2]}' if line[1] == "field" else f"tap {line[2]}", page).action
                results.append(target_of(action) == control.target)
            except UnreadableReply:
                results.append(False)
    return results


def spread(counts: list[int]) -> dict[str, float]:
    return {
        "pages": len(counts),
        "median": median(counts),
        "p95": round(quantiles(counts, n=20, method="inclusive")[-1]),
        "most": max(counts),
    }


def measure(folder: Path, name: str) -> dict[str, object]:
    tokenizer, by_source, read_back, cut = Tokenizer.from_pretrained(name), defaultdict(list), [], 0
    for path in sorted((*folder.rglob("*.xml"), *folder.rglob("states/*.json"))):
        try:
            page = Page.load(path)
        except PageError as error:
            raise SystemExit(str(error)) from error
        text = listing(page)
        by_source[path.relative_to(folder).parts[0]].append(len(tokenizer.encode(text, add_special_tokens=False)))
        read_back += names_read_back(page, text)
        cut += text.count("more lines; `observe`")
    if not by_source:
        raise SystemExit(f"{folder} holds no XML dump and no DroidBot state.")
    return {
        "command": "python eval/mcp_tokens.py REAL_DIR",
        "tokenizer": name,
        **spread([count for counts in by_source.values() for count in counts]),
        "by_source": {source: spread(counts) for source, counts in by_source.items() if len(counts) > 1},
        "pages_cut_short": cut,
        "names_read_back": {"right": sum(read_back), "of": len(read_back)},
        "versions": versions(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tokenizer", default="openai-community/gpt2")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    result = json.dumps(measure(arguments.folder, arguments.tokenizer), indent=2) + "\n"
    print(result, end="")
    if arguments.out:
        write_atomically(arguments.out, result)


if __name__ == "__main__":
    main()
