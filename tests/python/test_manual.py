"""The links of the manual lead somewhere, its pipelines make plans, and its Python examples run.

A pipeline gets images of f32 as its inputs. A comment before its block, which readers do not see, gives it others:

    <!-- inputs: uint8[48,64,3]yxc labels=int32[48,64] -->

Those without a name are in0, in1 and so on, and the last of them repeats as often as the pipeline needs.
"""

import inspect
import json
import pathlib
import re
import textwrap

import clfilter
import numpy as np
import pytest
import scipy.fft

ROOT = pathlib.Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILTERS = re.findall(r"(?m)^## (\w+)$", (ROOT / "docs" / "filters.md").read_text())

FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
INDENTED = re.compile(r"(?m)(?:^<!-- inputs: (.*) -->\n)?^\n((?:    .*\n(?:\n(?=    ))?)+)")
QUOTED = r"""(?:"[^"]*"|'[^']*')"""
STAGE = re.compile(rf"(?m)(?:^|[|=;{{]) *(?:{'|'.join(FILTERS)})(?: +\w+=| *[|;}}]| *$)")
CALL = re.compile(
    rf"(?:clfilter (?:run|bench|tune|explain) |clfilter_example_mpi |[pP]lan\(context, "
    rf"|AddPipeline\(plan, |addPipeline\()({QUOTED})"
)
IMAGE = "float32[48,64]"


def name_of(page):
    return page.name


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}" not in PAGES[0].read_text()] == []


def bare(text):
    """Without quoted text and comments."""
    return re.sub(rf"{QUOTED}|#.*", lambda found: "" if found[0][0] == "#" else "_", text)


def pipelines_in(block):
    """A block may hold several. Each ends at a statement without a name, and may use the names before it."""
    named = text = ""
    for line in re.split(r"\n(?! *\|)", block.strip()):
        text += line + "\n"
        code = bare(text).strip()
        if code.count("{") > code.count("}") or code.endswith(("|", ",")) or re.search("['\"]", code):
            continue
        if not code or re.match(r"[\w, ]+ = ", code.split(";")[-1]):
            named += text
        else:
            yield named + text
        last, text = text, ""
    assert not text
    if named.endswith(last):
        yield named


def examples_of(page):
    """Pairs of a pipeline and its inputs, from blocks of pipeline text, from calls, and from the heads of rows."""
    for inputs, block in INDENTED.findall(prose_of(page)):
        if STAGE.search(bare(block)):
            yield from ((text, inputs or IMAGE) for text in pipelines_in(textwrap.dedent(block)))
    yield from ((text[1:-1], IMAGE) for text in CALL.findall(page.read_text()) if "$(" not in text)
    for inputs, rows in re.findall(r"(?m)^<!-- inputs: (.*) -->\n\n\|.*\n\|.*\n((?:\|.*\n)+)", prose_of(page)):
        for cell in re.findall(r"(?m)^\| (.*?) \| ", rows):
            yield from ((text.replace("\\|", "|"), inputs) for text in re.findall("`(.*?)`", cell))


def plan_of(text, inputs):
    entries = re.findall(r"(?:(\w+)=)?(\w+)\[([\d,]+)\](\w*)", inputs)
    named = [entry for entry in entries if entry[0]]
    plain = [entry for entry in entries if not entry[0]]
    needed = 1 + max(map(int, re.findall(r"\bin(\d+)\b", text)), default=0)
    entries = plain + plain[-1:] * (needed - len(plain)) + named
    names = "".join(f"{name} = in{index}\n" for index, (name, *_) in enumerate(entries) if name)
    specs = [(tuple(map(int, shape.split(","))), dtype) for _, dtype, shape, _ in entries]
    axes = [entry[3] or "bzyx"[-len(shape) :] for entry, (shape, _) in zip(entries, specs, strict=True)]
    return clfilter.Plan(names + text, *specs, axes=axes)


EXAMPLES = [pytest.param(*example, id=page.name) for page in PAGES for example in examples_of(page)]


@pytest.mark.parametrize(("text", "inputs"), EXAMPLES)
def test_pipelines_make_plans(text, inputs):
    assert plan_of(text, inputs).outputs


def test_the_pipelines_are_found():
    assert len(EXAMPLES) >= 80


def blocks_of(page, language):
    return [block for kind, block in FENCED.findall(page.read_text()) if kind == language]


def test_the_plan_file_loads():
    (text,) = blocks_of(ROOT / "docs" / "plan-files.md", "json")
    assert json.loads(clfilter.Plan.load(text).save()) == json.loads(text)


def python_of(page):
    lines = [block for _, block in INDENTED.findall(prose_of(page)) if re.match(r" +(clfilter|pathlib)\.\w+\(", block)]
    return blocks_of(page, "python") + [textwrap.dedent(block) for block in lines]


# test_workflows.py runs the tutorial, in the folder that it needs.
@pytest.mark.thorough
@pytest.mark.parametrize("page", [page for page in PAGES if python_of(page) and page.stem != "tutorial"], ids=name_of)
def test_python_examples_run(page, rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image, stack = rng.random((48, 64), np.float32), rng.random((8, 48, 64), np.float32)
    # What the examples take for granted. Arrays in memory stand in for those in files.
    given = {"image": image, "dark": image / 8, "stack": stack, "h5": {"data": stack}, "zarr_array": stack.copy()}
    given |= {"level": 3.0, "seeds": image > 0.99, "mask": image > 0.3}
    names = given | {"clfilter": clfilter, "numpy": np, "pathlib": pathlib, "scipy": scipy}
    for block in python_of(page):
        exec(block, names)
        for function in map(names.get, re.findall(r"(?m)^def (\w+)", block)):
            assert function(*map(given.get, inspect.signature(function).parameters)) is not None
