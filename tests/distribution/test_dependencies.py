"""pyproject.toml against what the source imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.manual import PAGES
from tests.support.projects import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SOURCES = [path.read_text() for path in (ROOT / "airconditioner").rglob("*.py")]
# The standard provider is part of Airflow: 3 requires it, and 2 has its operators built in.
AIRFLOW = {"apache-airflow", "apache-airflow-providers-standard"}


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}


def used():
    """The packages that the source imports, or loads or looks for by name."""
    modules = {name for source in SOURCES for name in re.findall(r'find_spec\("(\w+)', source)}
    for node in (node for source in SOURCES for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "airconditioner", "airflow"}
    owners = packages_distributions()
    paths = r"airflow[.-]providers[.-]((?:apache|common)[.-]\w+|\w+)"
    providers = {name.replace(".", "-") for source in SOURCES for name in re.findall(paths, source)}
    return names(min(owners[module], key=len) for module in modules) | {
        f"apache-airflow-providers-{p}" for p in providers
    }


def test_what_is_used_is_declared_and_what_is_declared_is_used():
    extras = [PROJECT["optional-dependencies"][name] for name in ("mysql", "oozie", "s3", "spark")]
    assert names(PROJECT["dependencies"]).union(*map(names, extras)) - AIRFLOW == used() - AIRFLOW


def test_nothing_asks_pip_for_the_unrelated_package_of_our_name():
    assert not any("airconditioner" in names(extra) for extra in PROJECT["optional-dependencies"].values())
    pages = [*PAGES, *ROOT.glob("examples/**/*.md")]
    by_name = re.compile(r"""\binstall (-\S+ )*["']?airconditioner(?![-/\w]|(\[[\w,]+\])? @)""")
    assert not [
        found[0] for text in [*SOURCES, *(page.read_text() for page in pages)] if (found := by_name.search(text))
    ]
