"""The links of the manual lead somewhere, and its pipelines, Python examples and excerpts are right."""

import inspect
import json
import pathlib
import re

import clfilter
import numpy as np
import pytest
import scipy.fft
from manual import BLOCKS, PAGES, QUOTED, ROOT, bare, name_of, page_named, prose_of, texts_of

CALL = re.compile(
    rf"(?:clfilter (?:run|bench|tune|explain) |clfilter_example_mpi |[pP]lan\(context, "
    rf"|AddPipeline\(plan, |addPipeline\()({QUOTED})"
)
IMAGE = "float32[48,64]"
PHOTO = "uint8[128,192,3]yxc"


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


def test_every_block_is_of_a_kind_that_a_test_knows():
    """`text` is for what is no code. test_manual_programs.py has the compiled languages and the shell."""
    known = {"pipeline", "python", "json", "excerpt", "c", "cpp", "fortran", "cmake", "shell", "text"}
    assert [block for block in BLOCKS if block.kind not in known] == []
    for page in PAGES:
        lines = {line.strip() for block in BLOCKS if block.page == page for line in block.text.splitlines()}
        code = re.findall(r"(?m)^    +(\S.*)", page.read_text()) + re.findall(r"(?m)^```\w+\n(.*)", page.read_text())
        assert [line for line in code if line not in lines] == []


@pytest.mark.parametrize("block", [each for each in BLOCKS if each.kind == "excerpt"], ids=lambda each: each.page.name)
def test_excerpts_stand_in_their_files(block):
    """In order, though lines may lie between them."""
    lines = map(str.strip, (ROOT / block.note).read_text().splitlines())
    assert [line for line in map(str.strip, block.text.splitlines()) if line not in lines] == []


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
    """Pairs of a pipeline and its inputs, from blocks, from the heads of rows, and from the gallery's captions."""
    for block in BLOCKS:
        if (block.page, block.kind) == (page, "pipeline"):
            yield from ((text, block.note or IMAGE) for text in pipelines_in(block.text))
    cells = [(cell, PHOTO) for cell in re.findall(r"(?m)^\| !\[.*?\) \| (`.*`) \|$", prose_of(page))]
    for inputs, rows in re.findall(r"(?m)^<!-- inputs: (.*) -->\n\n\|.*\n\|.*\n((?:\|.*\n)+)", prose_of(page)):
        cells += [(cell, inputs) for cell in re.findall(r"(?m)^\| (.*?) \| ", rows)]
    for cell, inputs in cells:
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
# These run with their programs and commands.
IN_CALLS = [
    pytest.param(text[1:-1], IMAGE, id=page.name)
    for page in PAGES
    for text in CALL.findall(page.read_text())
    if "$(" not in text
]


def test_the_pipelines_are_found():
    assert len(EXAMPLES) >= 80
    assert len(IN_CALLS) >= 25


@pytest.mark.parametrize(("text", "inputs"), EXAMPLES + IN_CALLS)
def test_pipelines_make_plans(text, inputs):
    assert plan_of(text, inputs).outputs


@pytest.mark.thorough
@pytest.mark.parametrize(("text", "inputs"), EXAMPLES)
def test_pipelines_run(text, inputs, rng):
    plan = plan_of(text, inputs)
    # Signed integers stand for labels and indices.
    arrays = [rng.integers(0, 8 if each.dtype.kind == "i" else 256, each.shape) for each in plan.inputs]
    result = plan(*(array.astype(each.dtype) for array, each in zip(arrays, plan.inputs, strict=True)))
    (planned,) = plan.outputs
    # A list has fewer rows than its capacity.
    assert (result.dtype, result.shape[1:]) == (planned.dtype, planned.shape[1:])
    assert np.isfinite(result).any()


def test_the_plan_file_loads():
    (text,) = texts_of(page_named("plan-files"), "json")
    assert json.loads(clfilter.Plan.load(text).save()) == json.loads(text)
    (message,) = texts_of(page_named("plan-files"), "text")
    with pytest.raises(clfilter.Error, match=re.escape(message.strip())):
        clfilter.Plan.load(text.replace("[1,2.5]", "-2"))


WITH_PYTHON = [page for page in PAGES if texts_of(page, "python")]


@pytest.mark.parametrize("page", WITH_PYTHON, ids=name_of)
def test_python_examples_compile(page):
    assert compile("".join(texts_of(page, "python")), page, "exec")


def test_the_readme_s_python_runs():
    names = {}
    exec("".join(texts_of(PAGES[0], "python")), names)
    assert (names["mask"] == (names["soft"] > 0.5)).mean() > 0.9999


# The tutorial's Python runs after its commands, which make its data.
@pytest.mark.thorough
@pytest.mark.parametrize("page", [page for page in WITH_PYTHON[1:] if page.stem != "tutorial"], ids=name_of)
def test_python_examples_run(page, rng, tmp_path, monkeypatch):
    h5py, zarr = pytest.importorskip("h5py"), pytest.importorskip("zarr")
    monkeypatch.chdir(tmp_path)
    image, stack = rng.random((480, 640), np.float32), rng.random((8, 48, 64), np.float32)
    with h5py.File("stack.h5", "w") as h5:
        h5["data"] = stack
        # What the examples take for granted.
        given = {"image": image, "dark": image / 8, "stack": stack, "h5": h5, "level": 3.0}
        given |= {"zarr_array": zarr.zeros(stack.shape, dtype=stack.dtype), "seeds": image > 0.99, "mask": image > 0.3}
        names = given | {"clfilter": clfilter, "numpy": np, "pathlib": pathlib, "scipy": scipy}
        for block in texts_of(page, "python"):
            exec(block, names)
            for function in map(names.get, re.findall(r"(?m)^def (\w+)", block)):
                assert function(*map(given.get, inspect.signature(function).parameters)).any()
