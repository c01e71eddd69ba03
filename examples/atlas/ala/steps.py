"""Turns the steps in tasks/steps.yaml into what EMR takes."""

import shlex
from typing import Any

from pydantic import BaseModel, validate_call

_LONGEST_STEP = 10_240  # Characters of all its texts, by the reference of EMR's AddJobFlowSteps.


class Step(BaseModel, extra="forbid"):
    """It has one of `run`, `script`, `pipeline` and `copy_from`. The first three are split into words, and quoted."""

    name: str
    run: str = ""  # A command.
    script: str = ""  # A command that is given the datasets.
    pipeline: str = ""  # A command of la-pipelines, which is given the datasets and `extra_args`.
    extra_args: dict[str, str | int] = {}
    copy_from: str = ""
    copy_to: str = ""
    datasets: list[str] | None = None  # In place of the cluster's. If there are none, the step is left out.
    only_if: bool = True
    unless: bool = False
    may_fail: bool = False


@validate_call
def emr_steps(steps: list[Step | list[Step]], datasets: str, on_cluster: bool = True) -> list[dict[str, Any]]:
    """A list among the steps stands for its items. `on_cluster` spreads the pipelines over the nodes."""
    return [
        {
            "Name": step.name,
            "ActionOnFailure": "CONTINUE" if step.may_fail else "TERMINATE_CLUSTER",
            "HadoopJarStep": _jar_step(step, step.datasets or list(dict.fromkeys(datasets.split())), on_cluster),
        }
        for item in steps
        for step in (item if isinstance(item, list) else [item])
        if step.only_if and not step.unless and step.datasets != []
    ]


def _jar_step(step: Step, datasets: list[str], on_cluster: bool) -> dict[str, Any]:
    if sum(map(bool, (step.run, step.script, step.pipeline, step.copy_from))) != 1:
        raise ValueError(f"step {step.name!r} must have one of run, script, pipeline and copy_from")
    if step.copy_from:
        jar = "/usr/share/aws/emr/s3-dist-cp/lib/s3-dist-cp.jar"
        return {"Jar": jar, "Args": [f"--src={step.copy_from}", f"--dest={step.copy_to}"]}
    if step.pipeline:
        extra = ",".join(f"{name}={value}" for name, value in step.extra_args.items())
        words = ["la-pipelines", step.pipeline, *datasets]
        words += ["--cluster"] if on_cluster else []
        words += [f"--extra-args={extra}"] if extra else []
    else:
        words = [*shlex.split(step.script), *datasets] if step.script else shlex.split(step.run)
    jar, arguments = "command-runner.jar", ["bash", "-c", f"{shlex.join(words)} 1>&2"]
    if len(jar + "".join(arguments)) > _LONGEST_STEP:
        raise ValueError(
            f"{len(datasets)} datasets are too many for step {step.name!r}; spread them over more clusters"
        )
    return {"Jar": jar, "Args": arguments}
