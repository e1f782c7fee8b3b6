"""The inputs of the speed benchmark. All but HANNA's ratings are made up, from a seed."""

import csv
import random

from tests.benchmarks.peers import CACHE, ROOT

HANNA = ROOT.parent / "shared" / "data" / "hanna" / "labels.csv"
_LABELS = ["billing", "bug", "feature", "praise", "other"]


def full_votes(items, judges):
    """Five skewed labels with a truth, judges right 72 to 88% of the time, and 3% of votes missing."""

    def write(file):
        rng = random.Random(1)
        skills = {f"judge-{n:02d}": 0.72 + 0.16 * n / (judges - 1) for n in range(judges)}
        file.write("item,judge,label,truth\n")
        for item, truth in enumerate(rng.choices(_LABELS, [35, 25, 20, 12, 8], k=items)):
            others = [label for label in _LABELS if label != truth]
            for judge, skill in skills.items():
                if rng.random() < 0.97:
                    label = truth if rng.random() < skill else rng.choice(others)
                    file.write(f"item-{item:06d},{judge},{label},{truth}\n")

    return _kept(f"full-{items}x{judges}.csv", write)


def sparse_votes(items, raters, each):
    """Every rater saw `each` of the items, and is right on four in five."""

    def write(file):
        rng, labels = random.Random(1), _LABELS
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


def hanna_votes(criteria):
    """HANNA's ratings of 1,056 stories, on its first `criteria`."""

    def write(file):
        header, *rows = csv.reader(HANNA.read_text("utf-8").splitlines())
        column = header.index("criterion")
        kept = list(dict.fromkeys(row[column] for row in rows))[:criteria]
        csv.writer(file).writerows([header, *(row for row in rows if row[column] in kept)])

    return _kept(f"hanna-{criteria}.csv", write)


def write_studies(folder, count):
    """A project of ensembles. In each, five of twelve judges vote on 200 items that have a truth."""
    rng, labels = random.Random(1), ["pass", "borderline", "fail"]
    skills = {f"judge-{n:02d}": rng.uniform(0.6, 0.9) for n in range(12)}
    files = {"site.yaml": "title: Studies\n"}
    for study in range(count):
        judges, rows = rng.sample(list(skills), 5), ["item,judge,label,truth\n"]
        for item, truth in enumerate(rng.choices(labels, [5, 2, 3], k=200)):
            for judge in judges:
                label = truth if rng.random() < skills[judge] else rng.choice(labels)
                rows.append(f"item-{item:03d},{judge},{label},{truth}\n")
        files[f"ensembles/study-{study:03d}/ensemble.yaml"] = f"title: Study {study}\n"
        files[f"ensembles/study-{study:03d}/votes.csv"] = "".join(rows)
    for name, text in files.items():
        (folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "content" / name).write_text(text, "utf-8")


def _kept(name, write):
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as file:
            write(file)
        draft.replace(path)
    return path
