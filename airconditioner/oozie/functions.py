"""Every operator, function and constant that an expression may use, and where it may."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from airconditioner.diagnostics import suggest
from airconditioner.oozie import basics, partitions, values

Kind = Literal["text", "truth", "other"]
# The part of a definition that an expression stands in.
Part = Literal["workflow", "coordinator", "instance", "action", "bundle"]

CONSTANTS: dict[str, object] = {
    **{unit: 1024 ** (power + 1) for power, unit in enumerate(["KB", "MB", "GB", "TB", "PB"])},
    "RECORDS": "org.apache.hadoop.mapred.Task$Counter",
    "MAP_IN": "MAP_INPUT_RECORDS",
    "MAP_OUT": "MAP_OUTPUT_RECORDS",
    "REDUCE_IN": "REDUCE_INPUT_RECORDS",
    "REDUCE_OUT": "REDUCE_OUTPUT_RECORDS",
    "GROUPS": "REDUCE_INPUT_GROUPS",
}


class Function(NamedTuple):
    """`macro` is its name in templates, after `oozie.`. Without `pure` it has a value only while a task runs.

    `first` says what the first argument names, where that is checked. A `spelt` one stands for its own spelling,
    such as `current(-1)`, which the timetable or the wait for inputs reads.
    """

    macro: str
    arity: int
    kind: Kind = "text"
    pure: Callable[..., Any] | None = None
    parts: tuple[Part, ...] | None = None
    first: Literal["node", "data-in", "data-out", None] = None
    spelt: bool = False


def _pure(function: Callable[..., Any], kind: Kind = "text") -> Function:
    return Function(function.__name__, function.__code__.co_argcount, kind, function)


def _within(*parts: Part, **functions: Function) -> dict[str, Function]:
    return {f"{name.replace('_', ':')}()": function._replace(parts=parts) for name, function in functions.items()}


def _of_node(macro: str, kind: Kind = "other") -> Function:
    return Function(macro, 1, kind, first="node")


def _of_event(function: Callable[..., str], event: Literal["data-in", "data-out"]) -> Function:
    return _pure(function)._replace(first=event)


def _spelt(name: str, arity: int = 1) -> Function:
    return Function(name, arity, spelt=True)


def hours(count: object) -> int:
    return 60 * values.whole(count)


_COMPARISONS = (values.eq, values.ne, values.lt, values.gt, values.le, values.ge, values.empty)
_ARITHMETIC = (values.add, values.subtract, values.multiply, values.divide, values.remainder, values.negate)

FUNCTIONS: dict[str, Function] = {
    **{function.__name__: _pure(function, "truth") for function in _COMPARISONS},
    **{function.__name__: _pure(function, "other") for function in (*_ARITHMETIC, values.item)},
    "firstNotNull()": _pure(basics.first_not_null, "other"),
    "concat()": _pure(basics.concat),
    "replaceAll()": _pure(basics.replace_all),
    "appendAll()": _pure(basics.append_all),
    "trim()": _pure(basics.trim),
    "urlEncode()": _pure(basics.url_encode),
    "toJsonStr()": _pure(basics.to_json),
    "toPropertiesStr()": _pure(basics.to_properties),
    "toConfigurationStr()": _pure(basics.to_configuration),
    "timestamp()": Function("timestamp", 0),
    "hadoop:conf()": Function("hadoop_conf", 2),
    **_within(
        "workflow",
        wf_id=Function("workflow_id", 0),
        wf_name=Function("", 0),
        wf_appPath=Function("app_path", 0),
        wf_conf=Function("conf", 1, "other"),
        wf_user=Function("user", 0),
        wf_group=Function("group", 0, "other"),
        wf_run=Function("run_number", 0, "other"),
        wf_transition=_of_node("transition"),
        wf_lastErrorNode=Function("last_error_node", 0, "other"),
        wf_errorCode=_of_node("error_code"),
        wf_errorMessage=_of_node("error_message"),
        wf_actionData=_of_node("action_data"),
        wf_actionExternalId=_of_node("external_id"),
        wf_actionTrackerUri=_of_node("tracker_uri"),
        wf_actionExternalStatus=_of_node("external_status"),
        hadoop_counters=_of_node("counters"),
        fs_exists=Function("exists", 1, "truth"),
        fs_isDir=Function("is_folder", 1, "truth"),
        fs_dirSize=Function("folder_size", 1, "other"),
        fs_fileSize=Function("file_size", 1, "other"),
        fs_blockSize=Function("block_size", 1, "other"),
        hcat_exists=Function("exists", 1, "truth"),
    ),
    **_within("bundle", bundle_conf=Function("conf", 1, "other")),
    **_within(
        "coordinator",
        coord_minutes=_pure(values.whole, "other"),
        coord_hours=_pure(hours, "other"),
        coord_days=_spelt("days"),
        coord_months=_spelt("months"),
    ),
    **_within(
        "coordinator",
        "instance",
        coord_endOfDays=_spelt("endOfDays"),
        coord_endOfWeeks=_spelt("endOfWeeks"),
        coord_endOfMonths=_spelt("endOfMonths"),
    ),
    **_within(
        "instance",
        coord_current=_spelt("current"),
        coord_offset=_spelt("offset", 2),
        coord_latest=_spelt("latest"),
        coord_future=_spelt("future", 2),
        coord_absolute=_spelt("absolute"),
        coord_hoursInDay=Function("hours_in_day", 1, "other"),
        coord_daysInMonth=Function("days_in_month", 1, "other"),
        coord_tzOffset=Function("zone_offset", 0, "other"),
    ),
    **_within(
        "coordinator",
        "instance",
        "action",
        coord_conf=Function("conf", 1, "other"),
        coord_user=Function("user", 0),
        coord_name=Function("", 0),
        coord_actionId=Function("workflow_id", 0),
        coord_nominalTime=Function("nominal_time", 0),
        coord_actualTime=Function("actual_time", 0),
        coord_dateOffset=Function("date_offset", 3),
        coord_dateTzOffset=Function("date_in_zone", 2),
        coord_formatTime=Function("format_time", 2),
        coord_epochTime=Function("epoch_time", 2),
    ),
    **_within(
        "action",
        coord_dataIn=Function("", 1, first="data-in"),
        coord_dataOut=Function("", 1, first="data-out"),
        coord_databaseIn=_of_event(partitions.database, "data-in"),
        coord_databaseOut=_of_event(partitions.database, "data-out"),
        coord_tableIn=_of_event(partitions.table, "data-in"),
        coord_tableOut=_of_event(partitions.table, "data-out"),
        coord_dataInPartitionFilter=_of_event(partitions.partition_filter, "data-in"),
        coord_dataInPartitions=_of_event(partitions.partitions_in, "data-in"),
        coord_dataInPartitionMin=_of_event(partitions.partition_min, "data-in"),
        coord_dataInPartitionMax=_of_event(partitions.partition_max, "data-in"),
        coord_dataOutPartitions=_of_event(partitions.partitions_out, "data-out"),
        coord_dataOutPartitionValue=_of_event(partitions.partition_min, "data-out"),  # There is just one.
    ),
}
_NO_COUNTERPART = {"wf:callback()": "no Oozie server is there to call back; let the action wait for its work itself"}


def function_for(name: str, count: int, part: Part) -> Function:
    function, shown = FUNCTIONS.get(name), name.removesuffix("()")
    if name in _NO_COUNTERPART:
        raise values.ExpressionError(f"{shown} has no counterpart in Airflow", _NO_COUNTERPART[name])
    if function is None:
        known = [name.removesuffix("()") for name in FUNCTIONS if name.endswith("()")]
        otherwise = "compute the value in an action, and pass it on with capture-output"
        raise values.ExpressionError(f"unknown function {shown}", suggest(shown, known, otherwise))
    if function.parts and part not in function.parts:
        hint = "pass it on as a property in the coordinator's <configuration>" if part == "workflow" else "remove it"
        raise values.ExpressionError(f"Oozie does not offer {shown} here", hint)
    if count != function.arity:
        raise values.ExpressionError(f"{shown} takes {function.arity} argument(s), not {count}", "mend the call")
    return function
