"""The manual's shell commands and its examples in C, C++, Fortran and CMake, on an installation of the build.

The programs in frames/ include the examples as PAGE.N.inc, where N counts the page's blocks of those three languages
from 1. They declare what an example takes for granted, and check what it has computed.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from manual import PAGES, ROOT, name_of, page_named, texts_of
from support import run_python

FRAMES = Path(__file__).with_name("frames")
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
EXAMPLES = {
    f"{page.stem}.{number}.inc": text
    for page in PAGES
    for number, text in enumerate(texts_of(page, "c", "cpp", "fortran"), 1)
}

# Commands that build, install, test or time the project itself, or change its sources.
NOT_RUN = re.compile(
    r"\./run |pip |micromamba |LD_PRELOAD=|ctest |cmake (-B build$|--build |--install )"
    r"|python3 client/(bench|adopt)|.*clfilter_tests |.*clfilter-mpi-scaling"
)
# The ranks talk through this machine's memory alone, and may outnumber its cores.
LOCAL_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
# Each frame's compiler, and its package for pkg-config.
CXX = "${CXX:-c++} -std=c++17"
COMPILERS = {
    "api.c": ("${CC:-cc} -std=c99 -Wall -Werror", "clfilter"),
    "mpi.c": ("mpicc -std=c99 -Wall -Werror", "clfilter_mpi"),
    "examples.cpp": (CXX, "clfilter"),
    "boost_compute.cpp": (CXX, "clfilter"),
    "fortran.f90": ("gfortran -std=f2018", "clfilter_fortran"),
}
# The program that a page's commands and CMake lines build.
APPS = {
    "building": FRAMES / "api.c",
    "mpi": FRAMES / "mpi.c",
    "fortran": FRAMES / "fortran.f90",
    "clfft": ROOT / "tests/package/clfft_consumer/main.c",
}
# The optional parts of a build that some commands need: a file of the installation, or a library of the client's.
PACKAGES = r"clfilter_mpi|clfilter_fortran_mpi|clfilter_fortran|clFFT"
FORMATS = {".tif": "LIBTIFF", ".png": "VIPS", ".fits": "CFITSIO", ".h5": "HDF5"}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BUILD / "bin/clfilter").exists():
        pytest.skip("the client is not built")
    folder = tmp_path_factory.mktemp("prefix")
    # With the name of a component, it leaves alone the manifest that the tests of the packages write.
    command = ["cmake", "--install", BUILD, "--prefix", folder, "--component", "Unspecified"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder


@pytest.fixture
def shell(prefix, tmp_path, monkeypatch):
    """Runs a script in a folder with the examples, as a user of the installation would, and gives what it prints."""
    libraries = next(prefix.rglob("clfilter.pc")).parents[1]
    monkeypatch.chdir(tmp_path)
    for name, text in EXAMPLES.items():
        Path(name).write_text(text)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name, folder in (
        ("PATH", prefix / "bin"),
        ("PKG_CONFIG_PATH", libraries / "pkgconfig"),
        ("LD_LIBRARY_PATH", libraries),
        ("CMAKE_PREFIX_PATH", prefix),
    ):
        monkeypatch.setenv(name, str(folder), prepend=os.pathsep)
    for name, value in (LOCAL_MPI | {"CLFILTER_CACHE": "on", "CLFILTER_CACHE_DIR": str(tmp_path / "cache")}).items():
        monkeypatch.setenv(name, value)

    def run(script):
        for package in re.findall(PACKAGES, script):
            if not any(prefix.rglob(f"{package}.pc")):
                pytest.skip(f"{package} is not built")
        for ending, library in FORMATS.items():
            if ending in script and f"CLFILTER_HAVE_{library}=1" not in (BUILD / "compile_commands.json").read_text():
                pytest.skip(f"the client is built without {library}")
        script = script.replace("/usr/local/lib", str(libraries))
        return subprocess.run(["bash", "-euxc", script], check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


def compile_command(frame, options):
    compiler, package = COMPILERS[frame]
    return f"{compiler} -I. '{FRAMES / frame}' {options} $(pkg-config --cflags --libs {package})"


def test_every_example_has_a_frame():
    included = [name for frame in FRAMES.iterdir() for name in re.findall(r'include "(.*\.inc)"', frame.read_text())]
    assert sorted(included) == sorted(EXAMPLES)


# Boost.Compute alone takes as long as all these.
@pytest.mark.parametrize("frame", [name for name in COMPILERS if name != "boost_compute.cpp"])
def test_examples_compile(frame, shell):
    shell(compile_command(frame, "-fsyntax-only"))


@pytest.mark.thorough
@pytest.mark.parametrize("frame", COMPILERS)
def test_examples_run(frame, shell):
    shell(compile_command(frame, "-o app") + (" && mpirun -n 3 ./app" if frame == "mpi.c" else " && ./app"))


@pytest.mark.thorough
def test_the_examples_of_the_library_s_inside_compile(shell):
    versions = "-DCL_TARGET_OPENCL_VERSION=120"
    folders = f"-I. -I'{ROOT}/library' -I'{ROOT}/include' $(pkg-config --cflags fmt)"
    shell(f"${{CXX:-c++}} -std=c++20 -fsyntax-only {versions} {folders} '{FRAMES}/architecture.cpp'")


@pytest.mark.thorough
def test_the_cache_information_has_the_fields_of_its_example(shell):
    found = json.loads(shell(compile_command("api.c", "-o app") + " && ./app"))
    (shown,) = map(json.loads, texts_of(page_named("api"), "json"))
    assert (found.keys(), found["entries"][0].keys()) == (shown.keys(), shown["entries"][0].keys())


def test_the_tuning_file_loads(shell):
    (text,) = texts_of(page_named("tuning"), "json")
    Path("shown.json").write_text(text)
    shell("clfilter tune --import shown.json --export kept.json")
    assert json.loads(Path("kept.json").read_text()) == json.loads(text)


def copy_app(page):
    return shutil.copy(APPS[page.stem], "app" + APPS[page.stem].suffix)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("page", "lines"), [pytest.param(page, text, id=page.name) for page in PAGES for text in texts_of(page, "cmake")]
)
def test_cmake_lines_make_a_program(page, lines, shell):
    languages = "C Fortran" if page.stem == "fortran" else "C"
    head = f"cmake_minimum_required(VERSION 3.22)\nproject(app {languages})\nadd_executable(app {copy_app(page)})\n"
    Path("CMakeLists.txt").write_text(head + lines)
    if "FetchContent" in lines:
        # Package.fetch_content goes on to build the library.
        shell(f"cmake -B build -Dclfilter_url='{ROOT}' -DFETCHCONTENT_SOURCE_DIR_CLFILTER='{ROOT}'")
    else:
        shell(f"pkg-config --exists {COMPILERS[APPS[page.stem].name][1]}")
        shell("cmake -B build && cmake --build build && build/app")


def commands_of(page):
    lines = [line for text in texts_of(page, "shell") for line in text.replace("\\\n", " ").splitlines()]
    return [line for line in lines if line and not NOT_RUN.match(line)]


def write_inputs(rng):
    """The files that the commands read."""
    fits, h5py, tifffile = map(pytest.importorskip, ("astropy.io.fits", "h5py", "tifffile"))
    stack = rng.integers(0, 100, (8, 48, 64), np.uint16)
    arrays = {"in": stack[0], "scan": stack, "tuesday": stack[1], "planes": stack[:3], "photo": stack[:3].T}
    for name, array in (arrays | {"kernel": np.full((3, 3), 1 / 9, np.float32)}).items():
        np.save(name, np.ascontiguousarray(array))
    Path("slices").mkdir()
    pictures = {"stack": stack, "frames": stack, "cell": stack[0], "monday": stack[0]}
    for name, array in (pictures | {f"slices/{z}": plane for z, plane in enumerate(stack)}).items():
        tifffile.imwrite(f"{name}.tif", array)
    with h5py.File("scan.h5", "w") as scan:
        scan["exchange/data"], scan["exchange/dark"] = stack, stack[0]
    chips = [fits.ImageHDU(stack[number], name="SCI", ver=number) for number in (1, 2)]
    fits.HDUList([fits.PrimaryHDU(), *chips]).writeto("mosaic.fits")
    for number in range(3):
        fits.writeto(f"dark_{number}.fits", stack[number])


@pytest.mark.thorough
@pytest.mark.parametrize("page", list(filter(commands_of, PAGES)), ids=name_of)
def test_commands_run(page, shell, rng):
    write_inputs(rng)
    Path("client").symlink_to(ROOT / "client")
    Path("build").mkdir()
    Path("build/bin").symlink_to(BUILD / "bin")
    if page.stem == "tutorial":
        shutil.copytree(ROOT / "client/examples", ".", dirs_exist_ok=True)
    if page.stem == "clfft":
        shutil.copytree(APPS["clfft"].parent, ".", dirs_exist_ok=True)
    script = "\n".join(commands_of(page))
    if page.stem in APPS:
        copy_app(page)
        script = re.sub(r"(?m)^(?:cc|mpicc|gfortran|mpifort) .*", r"\g<0>\n./a.out", script)

    shell(script)
    assert [name for name in re.findall(r" -o (\S+)", script) if not Path(name).stat().st_size] == []
    if page.stem == "tutorial":
        assert run_python("-c", "".join(texts_of(page, "python"))) == (0, "")
