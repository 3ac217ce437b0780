"""Store what 0.1.0 answers and writes. Run it only to pin more, and only with that release's code:

git worktree add ../release afeb4fb && rm -r ../release/tests
PYTHONPATH=../release:. python -P -m tests.compat.record
"""

import json
import lzma
import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import backtrack_agent
from backtrack_agent import load_config
from backtrack_agent.phone.tasks import TEMPLATES
from tests.compat import probes, prompts
from tests.compat.probes import backtrack

RELEASE = Path(backtrack_agent.__file__).parents[1]


def write_json(path, value):
    path.write_text(json.dumps(value, indent=0, ensure_ascii=False) + "\n", encoding="utf-8")


def store_folders(folder):
    (folder / "scripted.yaml").write_text("model: {name: org/scripted, adapter: none}\nscreenshots: false\n", "utf-8")
    shutil.copytree(RELEASE / "configs", folder / "configs")
    shutil.copytree(RELEASE / "training", folder / "recipes", ignore=shutil.ignore_patterns("accelerate"))
    shutil.copytree(RELEASE / "data/samples/episodes", folder / "episodes")
    shutil.copy(RELEASE / "data/tasks.yaml", folder)
    run = ("run", "Open the display settings", "--device", "virtual")
    backtrack(folder, *run, "--out", "run-finished", model=probes.corrects_itself())
    backtrack(folder, *run, *probes.SCRIPTED, "--out", "run-cut", model=probes.corrects_itself())
    # As a kill leaves it: the second step's action was sent, and the next line is half written.
    log = folder / "run-cut/events.jsonl"
    lines = log.read_bytes().splitlines(keepends=True)
    last = max(at for at, line in enumerate(lines) if json.loads(line)["type"] == "acting")
    log.write_bytes(b"".join(lines[: last + 1]) + lines[last + 1][:30])
    backtrack(folder, *probes.BUILD, "--out", "built")
    results = {
        "tasks": backtrack(folder, *probes.EVAL_TASKS, "--limit", 2, "--out", "eval-tasks"),
        "episodes": backtrack(folder, *probes.EVAL_EPISODES, "--out", "eval-episodes"),
        "modules": backtrack(folder, *probes.EVAL_MODULES, "--out", "eval-modules"),
        "configs": {path.name: load_config(path).model_dump(mode="json") for path in folder.glob("configs/*")},
    }
    write_json(folder / "results.json", results)
    for page in list(folder.rglob("*.html")):
        page.unlink()


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def record(scratch):
    stored = scratch / "stored"
    stored.mkdir()
    store_folders(stored)
    keys = {name: probes.json_keys(name, shutil.copytree(stored, scratch / name)) for name in probes.COMMANDS}
    probes.KEYS.write_bytes(lzma.compress(json.dumps(keys).encode()))
    write_json(probes.HERE / "interface.json", {"commands": probes.command_line(), "names": probes.signatures()})
    with tarfile.open(probes.ARCHIVE, "w:xz") as archive:
        archive.add(stored, ".", filter=anonymous)
    asked = {t.name: {wording: prompts.asked(wording, t.name) for wording in prompts.WORDINGS} for t in TEMPLATES[::2]}
    prompts.STORED.write_bytes(lzma.compress(json.dumps(asked).encode()))


if __name__ == "__main__":
    assert probes.HERE.parents[1] != RELEASE, __doc__
    with TemporaryDirectory() as scratch:
        record(Path(scratch))
