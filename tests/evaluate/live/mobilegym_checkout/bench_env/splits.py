from pathlib import Path

FOLDER = Path(__file__).with_suffix("")


def list_splits():
    return sorted(file.stem for file in FOLDER.iterdir())


def resolve_split(name):
    return set((FOLDER / f"{name}.txt").read_text(encoding="utf-8").split())
