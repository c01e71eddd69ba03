"""The manual, built with MkDocs. Strict mode fails on a link or an anchor that leads nowhere."""

import re
import subprocess
import sys

import lxml.html

from tests.support.projects import ROOT


def test_the_site_builds_and_loads_nothing_from_other_hosts(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    built = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr

    loaded = [
        address
        for page in tmp_path.rglob("*.html")
        for element, _, address, _ in lxml.html.parse(page).getroot().iterlinks()
        if element.tag != "a"
    ]
    loaded += [
        address for sheet in tmp_path.rglob("*.css") for address in re.findall(r"url\(['\"]?([^)]*)", sheet.read_text())
    ]
    assert any(address.endswith(".css") for address in loaded)
    assert [address for address in loaded if re.match(r"(https?:)?//", address)] == []
