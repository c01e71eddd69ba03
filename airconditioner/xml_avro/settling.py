"""Runs the jobs until every cut is proven, or until the first error of the input is certain."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing

from airconditioner.xml_avro.errors import ConversionException, refusal
from airconditioner.xml_avro.jobs import Done, Failed, Job, Outcome, Unproven
from airconditioner.xml_avro.pieces import Piece
from airconditioner.xml_avro.positions import Extent

# Gives each job's position and outcome, in any order. Closing it stops the work.
Run = Callable[[Sequence[Job]], Generator[tuple[int, Outcome]]]


def settle(jobs: list[Job], run: Run) -> list[tuple[Job, Done]]:
    """An outcome counts only once all before it are `Done`: a piece behind a wrong cut may report anything."""
    outcomes: list[Outcome | None] = [None] * len(jobs)
    settled: list[tuple[Job, Done]] = []
    while len(settled) < len(jobs):
        waiting = [index for index, outcome in enumerate(outcomes) if outcome is None]
        with closing(run([jobs[index] for index in waiting])) as results:
            for position, outcome in results:
                outcomes[waiting[position]] = outcome
                _accept(jobs, outcomes, settled)
        jobs, outcomes = _without_unproven_cuts(jobs, outcomes)
    return settled


def _accept(jobs: list[Job], outcomes: list[Outcome | None], settled: list[tuple[Job, Done]]) -> None:
    while len(settled) < len(jobs):
        job, outcome = jobs[len(settled)], outcomes[len(settled)]
        if isinstance(outcome, ConversionException):
            raise outcome
        if isinstance(outcome, Failed):
            at = _text_before(job, settled).then(outcome.at)
            raise refusal(outcome.file, outcome.message, outcome.hint, at.lines + 1, at.columns + 1)
        if not isinstance(outcome, Done):
            return
        settled.append((job, outcome))


def _text_before(job: Job, settled: list[tuple[Job, Done]]) -> Extent:
    before = Extent()
    for earlier, done in settled:
        if _are_of_one_file(earlier, job):
            before = before.then(done.extent)
    return before


def _without_unproven_cuts(jobs: list[Job], outcomes: list[Outcome | None]) -> tuple[list[Job], list[Outcome | None]]:
    """Such a piece is joined with the next. If that does not help, it takes the rest of its file."""
    new_jobs: list[Job] = []
    new_outcomes: list[Outcome | None] = []
    index = 0
    while index < len(jobs):
        job, outcome, end = jobs[index], outcomes[index], index + 1
        if isinstance(outcome, Unproven):
            assert isinstance(job.work, Piece)
            most = len(jobs) if job.work.was_widened else min(len(jobs), index + 2)
            while end < most and _are_of_one_file(job, jobs[end]):
                end += 1
            last = jobs[end - 1].work
            assert isinstance(last, Piece)
            weight = sum(joined.weight for joined in jobs[index:end])
            job, outcome = Job(job.work._replace(stop=last.stop, was_widened=True), weight), None
        new_jobs.append(job)
        new_outcomes.append(outcome)
        index = end
    return new_jobs, new_outcomes


def _are_of_one_file(one: Job, other: Job) -> bool:
    return isinstance(one.work, Piece) and isinstance(other.work, Piece) and one.work.file is other.work.file
