"""JUnit XML, which CI services read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lxml import etree

from backtrack_agent.textfiles import write_atomically

# XML 1.0 cannot hold these, even as character references.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class JUnitCase:
    name: str
    group: str
    outcome: Literal["passed", "failure", "error", "skipped"] = "passed"
    """A `failure` is a check that did not hold, and an `error` a fault of the device or the model."""
    message: str = ""
    seconds: float = 0.0
    output: str = ""


def write_junit(path: Path, suites: Mapping[str, Sequence[JUnitCase]]) -> None:
    """Write each suite's cases under its name."""
    root = etree.Element("testsuites", _totals([case for cases in suites.values() for case in cases]))
    for name, cases in suites.items():
        skipped = sum(case.outcome == "skipped" for case in cases)
        suite = etree.SubElement(root, "testsuite", {"name": _legal(name), **_totals(cases), "skipped": str(skipped)})
        for case in cases:
            names = {"name": _legal(case.name), "classname": _legal(case.group)}
            entry = etree.SubElement(suite, "testcase", {**names, "time": f"{case.seconds:.3f}"})
            if case.outcome != "passed":
                etree.SubElement(entry, case.outcome, message=_legal(case.message)).text = _legal(case.message)
            if case.output:
                etree.SubElement(entry, "system-out").text = _legal(case.output)
    write_atomically(path, etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _totals(cases: Sequence[JUnitCase]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(sum(case.outcome == "failure" for case in cases)),
        "errors": str(sum(case.outcome == "error" for case in cases)),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _legal(text: str) -> str:
    return _FORBIDDEN.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)
