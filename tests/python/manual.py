"""Finds the examples in the README and in docs/.

A fenced block names its language. An indented one is pipeline text or shell commands. A comment before a block, which
readers do not see, may say more:

    <!-- inputs: uint8[48,64,3]yxc labels=int32[48,64] -->
    <!-- from: library/ops/defaults.txt -->

The first gives pipelines other inputs than images of f32. Those without a name are in0, in1 and so on, and the last of
them repeats as often as a pipeline needs. The second makes the block an excerpt of a file that other tests run.
"""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILTERS = re.findall(r"(?m)^## (\w+)$", (ROOT / "docs" / "filters.md").read_text())

FENCED = r"^```(\w*)\n((?s:.*?))^```$"
INDENTED = r"((?:    .*\n(?:\n(?=    ))?)+)"
BLOCK = re.compile(rf"(?m)(?:^<!-- (\w+): (.*) -->\n)?^\n(?:{FENCED}|{INDENTED})")
QUOTED = r"""(?:"[^"]*"|'[^']*')"""
STAGE = re.compile(rf"(?m)(?:^|[|=;{{]) *(?:{'|'.join(FILTERS)})(?: +\w+=| *[|;}}]| *$)")


class Block(NamedTuple):
    page: Path
    kind: str  # A language, "pipeline", "shell" or "excerpt".
    text: str
    note: str  # What its comment says.


def name_of(page):
    return page.name


def page_named(name):
    return ROOT / "docs" / f"{name}.md"


def prose_of(page):
    return re.sub(rf"(?m){FENCED}", "", page.read_text())


def bare(text):
    """Without quoted text and comments."""
    return re.sub(rf"{QUOTED}|#.*", lambda found: "" if found[0][0] == "#" else "_", text)


def _blocks_in(page):
    for key, note, language, fenced, indented in BLOCK.findall(page.read_text()):
        kind = language if fenced else "pipeline" if STAGE.search(bare(indented)) else "shell"
        yield Block(page, "excerpt" if key == "from" else kind, fenced or textwrap.dedent(indented), note)


BLOCKS = [block for page in PAGES for block in _blocks_in(page)]


def texts_of(page, *kinds):
    return [block.text for block in BLOCKS if block.page == page and block.kind in kinds]
