"""Made-up, seeded inputs for the speed benchmark."""

import random
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.peers import CACHE

BENCH_VOTES = Path(__file__).resolve().parents[2].parent / "shared" / "tools" / "bench-votes"


def full_votes(items, judges):
    """Five skewed labels with a truth, and 3% of the votes missing."""
    if not BENCH_VOTES.exists():
        raise SystemExit("the speed benchmark needs ../shared/tools/bench-votes")
    command = [sys.executable, BENCH_VOTES, str(items), str(judges)]
    return _kept(f"votes-{items}x{judges}.csv", lambda file: subprocess.run(command, stdout=file, check=True))


def sparse_votes(items, raters, each):
    """Every rater saw `each` of the items, and is right on four in five."""

    def write(file):
        rng, labels = random.Random(1), ["billing", "bug", "feature", "praise", "other"]
        truth = rng.choices(labels, k=items)
        file.write("item,judge,label,truth\n")
        for rater in range(raters):
            for item in rng.sample(range(items), each):
                label = truth[item] if rng.random() < 0.75 else rng.choice(labels)
                file.write(f"item-{item:06d},rater-{rater:03d},{label},{truth[item]}\n")

    return _kept(f"sparse-{items}x{raters}x{each}.csv", write)


def crowd_votes(items, raters, each):
    """Like CIFAR-10H: ten even labels with a truth, and raters who are right 85 to 99% of the time."""

    def write(file):
        rng, labels = random.Random(1), [f"class-{n}" for n in range(10)]
        truth = rng.choices(labels, k=items)
        file.write("item,judge,label,truth\n")
        for rater in range(raters):
            skill = rng.uniform(0.85, 0.99)
            for item in rng.sample(range(items), each):
                others = [label for label in labels if label != truth[item]]
                label = truth[item] if rng.random() < skill else rng.choice(others)
                file.write(f"item-{item:06d},rater-{rater:05d},{label},{truth[item]}\n")

    return _kept(f"crowd-{items}x{raters}x{each}.csv", write)


def _kept(name, write):
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            write(file)
        draft.replace(path)
    return path
