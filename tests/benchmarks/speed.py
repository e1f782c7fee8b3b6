"""Each speed goal, as a ratio to a peer measured in the same run. Needs Linux, uv, and Hugo or micromamba.

To run only some, name them from ROWS: `python -m tests.benchmarks.speed wide help`.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

import site_builder
from tests.benchmarks import peers
from tests.benchmarks.large_suite import write_suite
from tests.benchmarks.measuring import ENVIRONMENT, JUDGEBOARD, Cost, measure, megabytes_in, seconds_so_far
from tests.benchmarks.proposal_sites import write_sites
from tests.benchmarks.system_coverage import ARENA, MODELS
from tests.benchmarks.workloads import (
    HANNA,
    crowd_votes,
    full_votes,
    hanna_votes,
    sparse_votes,
    write_studies,
)

ROOT = Path(__file__).parents[2]
PROPOSALS = 2000
STUDIES = 100
# The rows that read public data, which is not in the repository.
DATA = {"arena": ARENA, "brief": HANNA}
NO_FIT = """
from site_builder.stats import dawid_skene
dawid_skene.MAX_CELLS = 0
from site_builder.cli import main
main()
"""


@dataclass(frozen=True)
class Row:
    work: str
    ours: Cost
    peer: str
    theirs: Cost
    most_ratio: float
    most_megabytes: int | None = None

    @property
    def ratio(self):
        return self.ours.seconds / self.theirs.seconds

    @property
    def met(self):
        return self.ratio <= self.most_ratio and self.ours.megabytes <= (self.most_megabytes or float("inf"))

    def __str__(self):
        goal = f"{self.most_ratio:g}" + (f", {self.most_megabytes:,} MB" if self.most_megabytes else "")
        memory = f"{self.ours.megabytes:,.0f} MB" if self.most_megabytes else ""
        times = f"{self.ours.seconds:.3g} s | {memory} | {self.peer} | {self.theirs.seconds:.3g} s"
        return f"| {self.work} | {times} | {self.ratio:.2f} | {goal} | {'met' if self.met else 'missed'} |"


@dataclass(frozen=True, kw_only=True)
class SiteRow(Row):
    """A build whose goal holds for the size of the site too. `site_megabytes` is ours, then the peer's."""

    site_megabytes: tuple[float, float]

    @property
    def met(self):
        return super().met and self.site_megabytes[0] <= self.most_ratio * self.site_megabytes[1]

    def __str__(self):
        ours, theirs = self.site_megabytes
        sizes = f"{self.work}: {ours:.1f} MB of site against {theirs:.1f}, or {ours / theirs:.2f}"
        return super().__str__().replace(self.work, sizes)


class Run:
    def __init__(self, folder):
        self.folder = folder

    def warm_up(self):
        """Compile the bytecode, which a user pays for only once."""
        measure(sys.executable, "-m", "compileall", "-q", Path(site_builder.__file__).parent)
        self._report(full_votes(20, 3))

    def million(self):
        theirs = measure(*peers.irrcac(full_votes(100_000, 10)), repeats=3)
        return Row("`report`, 1 million votes", self._million, "irrCAC", theirs, 0.5, 300)

    def ten_million(self):
        ours = self._report(full_votes(1_000_000, 10))
        return Row("`report`, 10 million votes", ours, "1 million votes", self._million, 11, 2000)

    def consensus(self):
        """The same report with no room for a fit or for flags. The two take turns."""
        votes, ours, theirs = full_votes(100_000, 10), [], []
        for _ in range(3):
            ours.append(self._report(votes))
            theirs.append(
                measure(sys.executable, "-c", NO_FIT, "report", votes, "-o", self.folder / "no.html")
            )
        return Row("`report`, 1 million votes", min(ours), "No Dawid-Skene", min(theirs), 1.2)

    def wide(self):
        votes = full_votes(5000, 40)
        theirs = measure(*peers.irrcac(votes))
        return Row("`report`, 40 judges by 5,000 items", self._report(votes), "irrCAC", theirs, 0.5, 300)

    def sparse(self):
        """0.4 million votes on a grid of 40 million should cost about what 1 million do, not 40 times it."""
        ours = self._report(sparse_votes(100_000, 400, 1000))
        return Row(
            "`report`, 400 raters on 1% of 100,000 items", ours, "1 million votes", self._million, 2, 300
        )

    def crowd(self):
        """Half a million votes, but 3.3 million pairs of raters."""
        ours = self._report(crowd_votes(10_000, 2571, 200))
        return Row(
            "`report`, 2,571 raters with 200 votes each", ours, "1 million votes", self._million, 3, 1000
        )

    def arena(self):
        files = [ARENA / f"{name}.json" for name in ("human", *MODELS)]
        ours = measure(
            JUDGEBOARD, "report", *files, "--truth", "human", "-o", self.folder / "arena.html", repeats=3
        )
        return Row("`report`, Chatbot Arena's four files", ours, "1 million votes", self._million, 1)

    def brief(self):
        options = "--level", "interval", "--humans", "human1,human2,human3", "--brief"
        ours, theirs = (
            measure(JUDGEBOARD, "report", hanna_votes(5), *options, "-o", self.folder / name)
            for name in ("brief.pdf", "brief.html")
        )
        return Row("`report --brief` as PDF, HANNA's 5 criteria", ours, "The same as HTML", theirs, 4)

    def studies(self):
        write_studies(project := self.folder / "studies", STUDIES)
        ours = measure(JUDGEBOARD, "build", project, "-o", self.folder / "ours")
        theirs = measure(*peers.released("build", project, "-o", self.folder / "released"))
        return Row(f"Cold `build`, {STUDIES} studies", ours, "The released version", theirs, 0.5)

    def build(self):
        """The two take turns, so that a slow spell of the machine falls on both."""
        ours, theirs = [], []
        for _ in range(5):
            for output in "judgeboard/public", "mkdocs/site":
                shutil.rmtree(self._sites / output, ignore_errors=True)
            ours.append(measure(JUDGEBOARD, "build", self._sites / "judgeboard"))
            theirs.append(measure(*peers.mkdocs(self._sites / "mkdocs")))
        return Row(f"Cold `build`, {PROPOSALS:,} proposals", min(ours), "MkDocs", min(theirs), 1.1)

    def suite(self):
        write_suite(project := self.folder / "suite", 2000, 50)
        ours = measure(JUDGEBOARD, "build", project, "-o", self.folder / "suite-ours")
        theirs = measure(*peers.released("build", project, "-o", self.folder / "suite-theirs"))
        sizes = tuple(megabytes_in(self.folder / f"suite-{whose}") for whose in ("ours", "theirs"))
        work = "`build`, a suite of 2,000 cases and 50 entrants"
        return SiteRow(work, ours, "The released version", theirs, 0.5, site_megabytes=sizes)

    def serve(self):
        theirs = measure(*peers.hugo(self._sites / "hugo"))
        command = [JUDGEBOARD, "serve", self._sites / "judgeboard", "--port", "0"]
        with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, encoding="utf-8") as server:
            try:
                address = next(
                    found[0] for line in server.stderr if (found := re.search(r"http://\S+", line))
                )
                ours = asyncio.run(self._edit(server, address))
            finally:
                server.terminate()
        return Row("`serve`, from a save to the reloaded page", ours, "Hugo's full build", theirs, 1)

    def example(self):
        ours = measure(JUDGEBOARD, "build", ROOT, "-o", self.folder / "example", repeats=5)
        return Row("`build` of the example", ours, "2 s", Cost(2, 0), 1)

    def help(self):
        ours, theirs = measure(JUDGEBOARD, "--help", repeats=9), measure(sys.executable, "-c", "", repeats=9)
        return Row("`judgeboard --help`", ours, "Bare Python", theirs, 10)

    @cached_property
    def _million(self):
        return min(self._report(full_votes(100_000, 10)) for _ in range(3))

    @cached_property
    def _sites(self):
        write_sites(self.folder, PROPOSALS)
        return self.folder

    def _report(self, votes):
        return measure(JUDGEBOARD, "report", votes, "-o", self.folder / f"{votes.stem}.html")

    async def _edit(self, server, address):
        """Do as a browser and its author would: open a card, save it, wait to be told, and load it again."""
        page, client = f"{address}proposals/card-0007.html", AsyncHTTPClient()
        await client.fetch(page, request_timeout=600)
        socket = await websocket_connect(f"{address.replace('http', 'ws', 1)}livereload")
        for command in "hello", "info":
            await socket.write_message(json.dumps({"command": command, "url": page}))
        await socket.read_message()
        card, mark = self._sites / "judgeboard/content/proposals/card-0007.md", f"Edited{time.time_ns()}"
        before = seconds_so_far(server)
        card.write_text(f"{card.read_text('utf-8')}\n{mark}\n", "utf-8")
        await asyncio.wait_for(socket.read_message(), 600)
        if mark.encode() not in (await client.fetch(page, request_timeout=600)).body:
            raise SystemExit("the reloaded page does not show the edit")
        return Cost(seconds_so_far(server) - before, 0)


ROWS = (
    "million",
    "ten-million",
    "consensus",
    "wide",
    "sparse",
    "crowd",
    "arena",
    "brief",
    "studies",
    "build",
    "suite",
    "serve",
    "example",
    "help",
)


def main(names=ROWS):
    if unknown := [name for name in names if name not in ROWS]:
        raise SystemExit(f"no row is called {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    print("| Work | CPU time | Peak memory | Against | Its CPU time | Ratio | Goal, at most | |")
    print("|---|--:|--:|---|--:|--:|--:|---|")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder))
        run.warm_up()
        for name in names:
            if name in DATA and not DATA[name].exists():
                print(f"{name} is skipped, since {DATA[name]} is absent", file=sys.stderr)
                continue
            row = getattr(run, name.replace("-", "_"))()
            print(row, flush=True)
            missed |= not row.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ROWS))
