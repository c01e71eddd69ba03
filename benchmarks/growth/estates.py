"""Seeded Oozie applications. All have a workflow `g0` with a node `t0`."""


def _action(name, ok, rng, error="fail"):
    words = "".join(f"<argument>${{root}}/{rng.randrange(10**6)}</argument>" for _ in range(3))
    return f'<action name="{name}"><shell><exec>echo</exec>{words}</shell><ok to="{ok}"/><error to="{error}"/></action>'


def _application(name, nodes, start="t0"):
    ending = '<kill name="fail"><message>failed</message></kill><end name="end"/></workflow-app>'
    return {
        f"{name}/workflow.xml": [f'<workflow-app name="{name}"><start to="{start}"/>', *nodes, ending],
        f"{name}/job.properties": ["root=/data", "n=7"],
    }


def _names(size):
    return [f"t{number}" for number in range(size)] + ["end"] * 2


def chain(size, rng, name="g0"):
    names = _names(size)
    return _application(name, [_action(names[at], names[at + 1], rng) for at in range(size)])


def fork(size, rng):
    names = _names(size)[:size]
    paths = "".join(f'<path start="{name}"/>' for name in names)
    nodes = [f'<fork name="fork">{paths}</fork><join name="join" to="end"/>']
    return _application("g0", nodes + [_action(name, "join", rng) for name in names], start="fork")


def decisions(size, rng):
    names = _names(size)
    switch = '<decision name="{0}"><switch><case to="{1}">${{n gt {3}}}</case><default to="{2}"/></switch></decision>'
    nodes = [
        _action(names[at], names[at + 1], rng, names[at + 2]) if at % 2 else switch.format(*names[at : at + 3], at)
        for at in range(size)
    ]
    return _application("g0", nodes)


def applications(size, rng):
    return {name: lines for number in range(size) for name, lines in chain(3, rng, f"g{number}").items()}


SHAPES = {
    "Oozie nodes in a chain": (chain, 5000),
    "Oozie nodes in a fork": (fork, 5000),
    "Oozie decisions and handled errors": (decisions, 2000),
    "Oozie applications": (applications, 500),
}
