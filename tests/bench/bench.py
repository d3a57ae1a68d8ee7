#!/usr/bin/env python3
"""Times combi beside its peers, after checking that they give the same answers.

Each time is the median for a whole process, with output to /dev/null and combi on one thread. The
ratio is the peer's time over combi's. The status is 1 if an answer differs or a target is missed.
"""

import argparse
import os
import statistics
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from runner import Command, Failed, Run, Runner, Unavailable
from workloads import WORKLOADS, Workload

SECONDS_PER_COMMAND = 3.0
MOST_REPEATS = 101
THREADED_FROM_SECONDS = 0.5
THREADED_SPEED_UP = 1.6
COLUMNS = ["combi", "peer", "its time", "ratio", "target", "2 threads", "peak MB", "result"]
WIDTHS = [9, 26, 9, 7, 6, 9, 10, 0]


@dataclass
class Result:
    cells: dict[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def row(self) -> list[str]:
        verdict = "; ".join(self.faults + self.notes) or "ok"
        return [self.cells.get(column, "") for column in COLUMNS[:-1]] + [verdict]


def show_number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def show_time(seconds: float) -> str:
    return f"{show_number(seconds)} s" if seconds >= 1 else f"{show_number(seconds * 1000)} ms"


def median_times(runner: Runner, first_runs: dict[Command, Run]) -> dict[Command, float]:
    """The commands take turns, so that a change in the machine's speed meets them all."""
    repeats = {
        command: min(MOST_REPEATS, int(SECONDS_PER_COMMAND / run.seconds) | 1)
        for command, run in first_runs.items()
    }
    times: dict[Command, list[float]] = {command: [] for command in repeats}
    for turn in range(MOST_REPEATS):
        for command, count in repeats.items():
            if turn < max(count, 3 if first_runs[command].seconds < 3 else 1):
                times[command].append(runner.run(command).seconds)
    return {command: statistics.median(seconds) for command, seconds in times.items()}


def require_same(ours: Run, theirs: Run, label: str) -> None:
    if ours.digest != theirs.digest:
        raise Failed(f"the answer differs from that of {label}")


def judge(workload: Workload, runner: Runner, combi: str, result: Result) -> None:
    rows = workload.rows() if workload.rows else ""

    def combi_command(program: str, threads: int = 1) -> Command:
        return Command((combi, f"-j{threads}", "-e", program), rows)

    ours, threaded = combi_command(workload.program), combi_command(workload.program, 2)
    first_runs = {ours: runner.run(ours, keep_output=True)}
    if workload.check:
        program, peer = workload.check
        answer = runner.run(runner.command_of(peer, rows), keep_output=True)
        require_same(runner.run(combi_command(program), keep_output=True), answer, peer.label)
    labels: dict[Command, str] = {}
    for peer in workload.peers:
        try:
            command = runner.command_of(peer, rows)
        except Unavailable as reason:
            result.notes.append(f"skipped: {reason}")
            continue
        labels[command] = peer.label
        first_runs[command] = runner.run(command, keep_output=True)
        if not workload.check:
            require_same(first_runs[ours], first_runs[command], peer.label)
    if first_runs[ours].seconds > THREADED_FROM_SECONDS and (os.cpu_count() or 1) > 1:
        first_runs[threaded] = runner.run(threaded, keep_output=True)
        require_same(first_runs[ours], first_runs[threaded], "combi -j2")

    times = median_times(runner, first_runs)
    result.cells["combi"] = show_time(times[ours])
    result.cells["target"] = f"{workload.ratio:g}"
    if labels:
        fastest = min(labels, key=times.__getitem__)
        ratio = times[fastest] / times[ours]
        result.cells["peer"] = labels[fastest]
        result.cells["its time"] = show_time(times[fastest])
        result.cells["ratio"] = show_number(ratio)
        if ratio < workload.ratio:
            result.faults.append("TOO SLOW")
    if threaded in times:
        speed_up = times[ours] / times[threaded]
        result.cells["2 threads"] = f"{speed_up:.2f}x"
        if speed_up < THREADED_SPEED_UP:  # no fault, since not every method can be split
            result.notes.append(f"threads under {THREADED_SPEED_UP}x")
    megabytes = first_runs[ours].megabytes
    limit = f" of {workload.megabytes:g}" if workload.megabytes else ""
    result.cells["peak MB"] = f"{megabytes:.0f}{limit}"
    if workload.megabytes and megabytes > workload.megabytes:
        result.faults.append("TOO MUCH MEMORY")


def print_row(name: str, cells: list[str], markdown: bool) -> None:
    if markdown:
        print("| " + " | ".join([name, *cells]) + " |", flush=True)
    else:
        padded = [cell.ljust(width) for cell, width in zip(cells, WIDTHS)]
        print(" ".join([name.ljust(23), *padded]), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the workloads whose name has one of these")
    parser.add_argument("--combi", default="./combi", help="the program to time")
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    parser.add_argument("--list", action="store_true", help="list the workloads and run none")
    options = parser.parse_args()
    for name in options.names:
        if not any(name in workload.name for workload in WORKLOADS):
            parser.error(f"no workload has '{name}' in its name; try --list")
    return options


def main() -> int:
    options = parse_options()
    chosen = [w for w in WORKLOADS if any(name in w.name for name in options.names or [""])]
    if options.list:
        for workload in chosen:
            print(workload.name.ljust(23), workload.program)
        return 0
    print_row("workload", COLUMNS, options.markdown)
    if options.markdown:
        print("|---" * (len(COLUMNS) + 1) + "|")
    passed = True
    with tempfile.TemporaryDirectory(prefix="combi-bench-") as scratch:
        runner = Runner(Path(scratch))
        for workload in chosen:
            result = Result()
            try:
                judge(workload, runner, str(Path(options.combi).resolve()), result)
            except Failed as reason:
                result.faults.append(f"FAILED: {reason}")
            passed = passed and not result.faults
            name = f"`{workload.program}`" if options.markdown else workload.name
            print_row(name, result.row(), options.markdown)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
