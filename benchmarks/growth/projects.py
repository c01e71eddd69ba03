"""Seeded YAML projects that each stretch one thing. All have a game `g0` with a task `t0`.

A shape takes a size and a random generator, and returns the lines of each file.
"""

DEFAULT = "default: {platform: ios, default_args: {owner: me, start_date: 2026-01-01}}"


def _bash(number, rng, more=""):
    return f't{number}: {{type: bash, bash_command: "job {rng.randrange(10**6)} {{{{ params.game }}}}"{more}}}'


def _names(numbers):
    return f"[{', '.join(f't{number}' for number in numbers)}]"


def _one_game(tasks, dependencies=(), settings=""):
    return {
        "games.yaml": [DEFAULT, f"g0: {{clusters: all{settings}}}"],
        "tasks.yaml": tasks,
        "clusters.yaml": [f"all: {_names(range(len(tasks)))}"],
        "dependencies.yaml": dependencies,
    }


def _random_edges(size, rng):
    return [f"t{n}: {_names(rng.sample(range(max(0, n - 40), n), min(n, 3)))}" for n in range(1, size)]


def _chain(size):
    return [f"t{n}: t{n - 1}" for n in range(1, size)]


def one_dag(size, rng):
    return _one_game([_bash(n, rng) for n in range(size)], _random_edges(size, rng))


def chain(size, rng):
    return _one_game([_bash(n, rng) for n in range(size)], _chain(size))


def fan_in(size, rng):
    """Twenty tasks each wait for all the others: plainly, in any state, or for any of them."""
    sources = _names(range(20, size))
    ways = [sources, f"[{{any: {sources}}}]", "[{cluster: sources, when: done}]"]
    files = _one_game([_bash(n, rng) for n in range(size)], [f"t{n}: {ways[n % 3]}" for n in range(20)])
    files["clusters.yaml"].append(f"sources: {sources}")
    return files


def tiny_dags(size, rng):
    return {
        "games.yaml": [DEFAULT, *(f"g{n}: {{clusters: c{n}, platform: p{n}}}" for n in range(size))],
        "tasks.yaml": [_bash(n, rng) for n in range(2 * size)],
        "clusters.yaml": [f"c{n}: {_names([2 * n, 2 * n + 1])}" for n in range(size)],
        "dependencies.yaml": [f"t{2 * n + 1}: t{2 * n}" for n in range(size)],
    }


def params(size, rng):
    """Plain, typed and formatted ones, with a tenth as many tasks."""
    kinds = ["{0}", "!param {{default: {0}, type: integer}}", '!format "{{game}}_{0}"', "text {0}"]
    values = ", ".join(f"p{n}: {rng.choice(kinds).format(n)}" for n in range(size))
    tasks = [f't{n}: {{type: bash, bash_command: "job {{{{ params.p{n} }}}}"}}' for n in range(size // 10)]
    return _one_game(tasks, settings=f", params: {{{values}}}")


def matrix(size, rng):
    files = _one_game([_bash(n, rng) for n in range(3)], _chain(3))
    files["games.yaml"] = [DEFAULT, f"g{{n}}: {{clusters: all, matrix: {{platform: [web], n: {list(range(size))}}}}}"]
    return files


def mapped_tasks(size, rng):
    inputs = ["!output t{0}", "!output t{0}.key", "[a, b, c]"]
    tasks = [
        f"t{n}: {{type: bash, expand: {{bash_command: {rng.choice(inputs).format(n - 1)}}}}}"
        if n % 2
        else _bash(n, rng)
        for n in range(size)
    ]
    return _one_game(tasks)


def groups(size, rng):
    """Of five tasks each."""
    files = one_dag(size, rng)
    files["clusters.yaml"] = [f"c{n}: {_names(range(n, n + 5))}" for n in range(0, size, 5)]
    files["games.yaml"] = [DEFAULT, "g0:", "  clusters:", *(f"    c{n}: {{group: true}}" for n in range(0, size, 5))]
    return files


def split_files(size, rng):
    """Each with a task, whose script lies beside it."""
    files = _one_game([""] * size, _random_edges(size, rng))
    del files["tasks.yaml"]
    for n in range(size):
        files[f"tasks/team_{n % 30}/t{n}.yaml"] = [f"t{n}: {{type: bash, bash_command: t{n}.sh}}"]
        files[f"tasks/team_{n % 30}/t{n}.sh"] = [f"job {rng.randrange(10**6)} {{{{ ds }}}}"]
    return files


def mistakes(size, rng):
    """One in each game but the first."""
    files = tiny_dags(size, rng)
    for n in range(1, size):
        name, at, right, wrong = rng.choice(
            [
                ("tasks.yaml", 2 * n, "bash_command", "bash_comand"),
                ("tasks.yaml", 2 * n, "type: bash", "type: bsh"),
                ("tasks.yaml", 2 * n, "type: bash", "retry_delay: soon, type: bash"),
                ("clusters.yaml", n, ", t", ", task"),
                ("dependencies.yaml", n, ": t", ": tt"),
                ("games.yaml", n + 1, "clusters: c", "clusters: cc"),
            ]
        )
        files[name][at] = files[name][at].replace(right, wrong)
    return files


def conditions(size, rng):
    """A chain of branches, handled failures and choices."""
    branch = "{type: branch, cases: [{if: \"{{ ds > '2026' }}\", then: a}], else: b}"
    tasks = [_bash(n, rng) if n % 4 else f"t{n}: {branch}" for n in range(size)]
    needs = [
        "t{0}",
        "[{{task: t{0}, branch: a}}]",
        "[{{task: t{0}, when: failed, handled: true}}]",
        "[{{any: [t{0}, t{1}]}}]",
    ]
    return _one_game(tasks, [f"t{n}: {needs[n % 4].format(n - 1, n - 2)}" for n in range(1, size)])


def delays(size, rng):
    """`time_delta` sensors, each with a task after it, and some with dates of their own."""
    tasks = [
        _bash(n, rng, f", start_date: 2026-02-{rng.randint(1, 28):02}")
        if n % 2
        else f"t{n}: {{type: time_delta, delta: {rng.randint(1, 999)}m}}"
        for n in range(size)
    ]
    return _one_game(tasks, [f"t{n}: [t{n - 1}, (t{max(0, n - 2)})]" for n in range(1, size, 2)])


def waits(size, rng):
    """Each game waits for the next."""
    files = tiny_dags(size, rng)
    files["dependencies.yaml"] += [f"t{2 * n}: [{{game: g{n + 1}, task: t{2 * n + 3}}}]" for n in range(size - 1)]
    return files


def own_tasks(size, rng):
    """Each cluster has tasks of its own under the same names, beside as many common ones."""
    files = tiny_dags(size, rng)
    files["tasks.yaml"] += [f"c{n}/end: {{type: dummy}}" for n in range(size)]
    files["clusters.yaml"] = [line.replace("]", ", end]") for line in files["clusters.yaml"]]
    return files


def variants(size, rng):
    """One task with a variant for each platform, of which games use a tenth."""
    files = tiny_dags(size // 10, rng)
    files["tasks.yaml"][0] = "t0:\n  default:\n" + "\n".join(f"    p{_bash(n, rng)[1:]}" for n in range(size))
    return files


def custom_types(size, rng):
    """A class and a factory of the user's, in games that share them and twenty params."""
    kinds = ["jobs.Job", "jobs.job"]
    tasks = [f"t{n}: {{type: {rng.choice(kinds)}, table: t{n}}}" for n in range(10)]
    values = ", ".join(f"p{n}: {rng.choice([n, f'!param {{default: {n}, minimum: 0}}'])}" for n in range(20))
    files = _one_game(tasks, _chain(10))
    files["games.yaml"] = [
        DEFAULT,
        f"g{{n}}: {{clusters: all, params: {{{values}}}, matrix: {{n: {list(range(size))}}}}}",
    ]
    files["jobs.py"] = [
        "from airconditioner.runtime.compat import BaseOperator",
        "class Job(BaseOperator):\n    def __init__(self, table, **kwargs):\n        super().__init__(**kwargs)",
        "def job(table, **kwargs):\n    return Job(table=table, **kwargs)",
    ]
    return files


# Title: the shape, and its large size.
SHAPES = {
    "tasks in one DAG": (one_dag, 5000),
    "tasks in a chain": (chain, 5000),
    "tasks in a dense fan-in": (fan_in, 2000),
    "tiny DAGs": (tiny_dags, 2000),
    "params": (params, 2000),
    "games of a matrix": (matrix, 2000),
    "tasks, half of them mapped": (mapped_tasks, 2000),
    "tasks in groups of five": (groups, 5000),
    "split files": (split_files, 1000),
    "mistakes": (mistakes, 1000),
    "tasks with conditions": (conditions, 2000),
    "delays and dates": (delays, 2000),
    "games that wait for others": (waits, 1000),
    "clusters with own tasks": (own_tasks, 1000),
    "games with custom types": (custom_types, 200),
    "variants of one task": (variants, 2000),
}
