"""`backtrack eval recovery` over several recorded apps, pooled.

python eval/recovery_recorded.py DIR... [--limit 60] [--seed 0]
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from backtrack_agent.agent.config import AgentConfig
from backtrack_agent.datasets.recordings import open_recording
from backtrack_agent.evaluate.provenance import versions
from backtrack_agent.evaluate.recovery.recorded import measure_recorded, recorded_cases
from backtrack_agent.evaluate.recovery.results import OURS, CaseResult, rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--limit", type=int, default=60, help="cases for each app")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    apps: dict[str, list[CaseResult]] = {}
    for folder in arguments.folders:
        graph = open_recording(folder).graph
        drawn = recorded_cases(graph, arguments.seed, arguments.limit)
        apps[folder.name] = [measure_recorded(graph, folder.name, AgentConfig(), case) for case in drawn]
    cases = [case for results in apps.values() for case in results]
    verified = [case.arms[OURS].recovery for case in cases if case.arms[OURS].verified]
    result = {
        "seed": arguments.seed,
        "arms": {arm: asdict(rates(cases, arm)) for arm in cases[0].arms},
        "verified": len(verified),
        "verified_by_a_restart": sum(any(a.words.startswith("restart") for a in one.actions) for one in verified),
        "by_app": {name: asdict(rates(results, OURS)) for name, results in apps.items()},
        "versions": versions(),
    }
    print(json.dumps(result, indent=1))


if __name__ == "__main__":
    main()
