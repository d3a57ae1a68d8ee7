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
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Optional

from loops import LOOPS, MOST_MEAN_TIMES_C, MOST_TIMES_C, Loop
from runner import Command, Failed, Run, Runner, Unavailable
from workloads import WORKLOADS, Workload

SECONDS_PER_COMMAND = 3.0
MOST_REPEATS = 101
THREADED_FROM_SECONDS = 0.5
THREADED_SPEED_UP = 1.6
COLUMNS = ["combi", "peer", "its time", "ratio", "target", "2 threads", "peak MB"]
LOOP_COLUMNS = ["combi", "C", "times C", "PyPy", "native off", "CPython", "peak MB"]
WIDTHS = {"peer": 26}


@dataclass
class Result:
    cells: dict[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    times_c: Optional[float] = None


@dataclass
class Table:
    columns: list[str]
    markdown: bool
    started: bool = False
    passed: bool = True

    def print_line(self, name: str, cells: list[str], verdict: str) -> None:
        if self.markdown:
            print("| " + " | ".join([name, *cells, verdict]) + " |", flush=True)
        else:
            padded = [cell.ljust(WIDTHS.get(key, 10)) for key, cell in zip(self.columns, cells)]
            print(name.ljust(23), *padded, verdict, flush=True)

    def add(self, name: str, result: Result) -> None:
        if not self.started:
            print()
            self.print_line("workload", self.columns, "result")
            if self.markdown:
                print("|---" * (len(self.columns) + 2) + "|")
        self.started = True
        self.passed = self.passed and not result.faults
        cells = [result.cells.get(column, "") for column in self.columns]
        self.print_line(name, cells, "; ".join(result.faults + result.notes) or "ok")


def show_number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def show_time(seconds: float) -> str:
    return f"{show_number(seconds)} s" if seconds >= 1 else f"{show_number(seconds * 1000)} ms"


def median_times(runner: Runner, first_runs: dict[Command, Run]) -> dict[Command, float]:
    """The commands take turns, so that a change in the machine's speed meets them all."""
    if runner.once:
        return {command: run.seconds for command, run in first_runs.items()}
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
    judge_memory(first_runs[ours], workload.megabytes, result)


def judge_memory(run: Run, most: Optional[float], result: Result) -> None:
    result.cells["peak MB"] = f"{run.megabytes:.0f}" + (f" of {most:.0f}" if most else "")
    if most and run.megabytes > most:
        result.faults.append("TOO MUCH MEMORY")


def judge_loop(loop: Loop, runner: Runner, combi: str, only_c: bool, result: Result) -> None:
    words = (combi, "-j1", "-e", loop.program)
    commands = {"combi": Command(words), "C": runner.command_of(loop.peer("C", "loops.c"), "")}
    if not only_c:
        commands["native off"] = Command(words, environment=(("COMBI_NATIVE", "off"),))
        for peer in loop.peer("CPython", "loops.py"), loop.peer("PyPy", "loops.py", "pypy3"):
            try:
                commands[peer.label] = runner.command_of(peer, "")
            except Unavailable as reason:
                result.notes.append(f"skipped: {reason}")
    first_runs: dict[Command, Run] = {}
    for label, command in commands.items():
        first_runs[command] = runner.run(command, keep_output=True)
        require_same(first_runs[commands["combi"]], first_runs[command], label)

    medians = median_times(runner, first_runs)
    times = {label: medians[command] for label, command in commands.items()}
    result.cells.update({label: show_time(seconds) for label, seconds in times.items()})
    result.times_c = times["combi"] / times["C"]
    result.cells["times C"] = show_number(result.times_c)
    if result.times_c > MOST_TIMES_C:
        result.faults.append("TOO SLOW")
    if not only_c and times["native off"] > times["CPython"]:
        result.faults.append("TOO SLOW WITH NATIVE OFF")
    most = loop.memory_times_c and loop.memory_times_c * first_runs[commands["C"]].megabytes
    judge_memory(first_runs[commands["combi"]], most or loop.megabytes, result)


def geometric_mean(results: list[Result]) -> Result:
    """Of the rows that ran. One that did not is a fault already."""
    ratios = [result.times_c for result in results if result.times_c]
    if not ratios:
        return Result()
    mean = statistics.geometric_mean(ratios)
    return Result({"times C": show_number(mean)}, ["TOO SLOW"] if mean > MOST_MEAN_TIMES_C else [])


def outcome(judging: Callable[[Result], None]) -> Result:
    result = Result()
    try:
        judging(result)
    except Failed as reason:
        result.faults.append(f"FAILED: {reason}")
    return result


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the workloads whose name has one of these")
    parser.add_argument("--combi", default="./combi", help="the program to time")
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    parser.add_argument("--list", action="store_true", help="list the workloads and run none")
    parser.add_argument("--once", action="store_true", help="time each command only once")
    parser.add_argument("--only-c", action="store_true", help="time native rows beside C alone")
    options = parser.parse_args()
    for name in options.names:
        if not any(name in row.name for row in [*WORKLOADS, *LOOPS]):
            parser.error(f"no workload has '{name}' in its name; try --list")
    return options


def main() -> int:
    options = parse_options()
    names = options.names or [""]
    workloads = [w for w in WORKLOADS if any(name in w.name for name in names)]
    loops = [loop for loop in LOOPS if any(name in loop.name for name in names)]
    if options.list:
        for row in [*workloads, *loops]:
            print(row.name.ljust(23), row.program)
        return 0
    combi = str(Path(options.combi).resolve())
    table, loop_table = Table(COLUMNS, options.markdown), Table(LOOP_COLUMNS, options.markdown)
    with tempfile.TemporaryDirectory(prefix="combi-bench-") as scratch:
        runner = Runner(Path(scratch), options.once)
        for workload in workloads:
            name = f"`{workload.program}`" if options.markdown else workload.name
            table.add(name, outcome(partial(judge, workload, runner, combi)))
        results = []
        for loop in loops:
            results.append(outcome(partial(judge_loop, loop, runner, combi, options.only_c)))
            loop_table.add(loop.name, results[-1])
        if len(loops) > 1:
            loop_table.add("geometric mean", geometric_mean(results))
    return 0 if table.passed and loop_table.passed else 1


if __name__ == "__main__":
    sys.exit(main())
