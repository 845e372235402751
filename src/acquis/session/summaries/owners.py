"""Which run of a line printed which summary."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

from acquis.session.summaries.printed import Printed, Summary
from acquis.session.summaries.runners import TASKS, Runner
from acquis.session.summaries.runs import Run, name_parts
from acquis.shell import Command


class Headings:
    """What a line prints by itself, as in `echo "-- lint --"`. It divides the output."""

    def __init__(self, commands: Sequence[Command], printed: Printed) -> None:
        places: dict[str, list[int]] = {}
        for place, command in enumerate(commands):
            if command.words[:1] == ("echo",) and not command.nested:
                places.setdefault(" ".join(" ".join(command.words[1:]).split()), []).append(place)
        starts: dict[str, list[int]] = {text: [] for text in places}
        start = 0
        for line in printed.text.split("\n"):
            if line and line in starts:
                starts[line].append(start)
            start += len(line) + 1
        self.echoed = {start for each in starts.values() for start in each}
        pairs = sorted(
            pair
            for text in places
            if len(places[text]) == len(starts[text])
            for pair in zip(starts[text], places[text], strict=True)
        )
        self._starts = [start for start, _ in pairs]
        self._places = [-1, *(place for _, place in pairs), len(commands)]

    def places_around(self, start: int) -> range:
        """Those of the commands between the headings before and after a point of the output."""
        before = bisect_right(self._starts, start)
        return range(self._places[before] + 1, self._places[before + 1])


def share_out(
    summaries: Sequence[Summary], runs: Sequence[Run], headings: Headings
) -> dict[Run, list[Summary]]:
    """Each run's summaries. A run is left out if it may own a failure as well as another may."""
    # Without `2>&1`, a client may show all errors after the last heading.
    in_order = all((">&", "1") in run.command.redirections for run in runs)

    @cache
    def owners_of(runner: Runner, places: range) -> tuple[int, ...]:
        near = [run for run in runs if run.shown and (run.place in places or not in_order)]
        return tuple(sorted(run.place for run in _owners(runner, near)))

    groups: dict[tuple[int, ...], list[Summary]] = {}
    for summary in summaries:
        if summary.start not in headings.echoed:
            places = owners_of(summary.runner, headings.places_around(summary.start))
            groups.setdefault(places, []).append(summary)

    own: dict[int, list[Summary]] = {run.place: [] for run in runs}
    doubted: set[int] = set()
    for places, group in groups.items():
        if len(places) == 1:
            own[places[0]] += group
        elif _one_each(group, [run for run in runs if run.place in places]):
            for place, summary in zip(places, group, strict=True):
                own[place].append(summary)
        elif not _all_passed(group):
            doubted.update(places)
    return {
        run: own[run.place]
        for run in runs
        if run.place not in doubted or not _all_passed(own[run.place])
    }


def _owners(runner: Runner, runs: Sequence[Run]) -> list[Run]:
    """The runs that may have started a runner: itself, and the tasks whose names fit it best."""
    if runner is TASKS:
        return [run for run in runs if run.has_task_runner]
    direct = [run for run in runs if run.runner == runner]
    tasks = [run for run in runs if run.runner is None]
    names = set(runner.tasks.split())
    by_name = [run for run in tasks if names & name_parts(" ".join(run.command.words))]
    by_job = [run for run in tasks if run.job == runner.job]
    return direct + (by_name or by_job) or tasks


def _one_each(group: Sequence[Summary], owners: Sequence[Run]) -> bool:
    """As many summaries as runs proves little: one run may print several, and another none."""
    if len(group) != len(owners):
        return False
    if all(run.filters[-1:] in ((("tail", "-1"),), (("tail", "-n", "1"),)) for run in owners):
        return True
    if not _all_passed(group):
        return False
    if all(run.runner and run.runner.conclusive for run in owners):
        return True
    return len({summary.runner for summary in group}) == len(group)


def _all_passed(summaries: Sequence[Summary]) -> bool:
    return all(summary.passed for summary in summaries)
