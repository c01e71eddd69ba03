"""MkDocs hooks that give the site the layout of the repository, so that the same links work in both."""

import os
import re
from pathlib import Path

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[1]
LINK_TO_SOURCE = re.compile(r"(?<=\]\()\.\./(examples/[^)]+(?<!\.md))(?=\))")


def on_files(files, config):
    of_theme = [file for file in files if file.src_dir != config.docs_dir]
    pages = [*ROOT.glob("*.md"), *ROOT.glob("examples/*/README.md"), *ROOT.glob("docs/**/*.*")]
    ours = [File(os.path.relpath(page, ROOT), str(ROOT), config.site_dir, config.use_directory_urls) for page in pages]
    linked = {name for page in ROOT.glob("docs/*.md") for name in LINK_TO_SOURCE.findall(page.read_text())}
    listings = [File(f"{name}.md", None, config.site_dir, config.use_directory_urls) for name in sorted(linked)]
    for listing in listings:
        name = listing.src_uri.removesuffix(".md")
        listing.content_string = f"# {name}\n\n```{Path(name).suffix[1:]}\n{(ROOT / name).read_text()}```\n"
    return Files([*of_theme, *ours, *listings])


def on_page_markdown(markdown, **_):
    return LINK_TO_SOURCE.sub(r"../\1.md", markdown)
