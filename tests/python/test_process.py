"""Drivers, forks, signals and threads."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import clfilter
import numpy as np
import pytest
from clfilter import _drivers
from support import assert_same, random_array, run_python

INTERRUPTED = """
import os, signal, threading, time
import clfilter, numpy as np

def spin(count, a):
    return clfilter.run("u = in0; repeat count { u = u | expr f='sin(a) + cos(a) + tan(a) + erf(a)' }", a, count=count)

spin(2, np.ones(1 << 22, np.float32)[:2000])
device = clfilter.default_device()
finish = device.finish

def interrupted_finish():
    # The timer can only fire if the wait releases the GIL.
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    finish()

device.finish = interrupted_finish
try:
    size = 1 << (22 if device.kind == "cpu" else 28)
    spin(2000, np.ones(size, np.float32) if device.kind == "cpu" else clfilter.asarray(np.ones(size, np.float32)))
    device.finish()
except KeyboardInterrupt:
    print("interrupted")
"""


def test_with_no_device_the_error_says_what_to_install(tmp_path):
    (tmp_path / "broken.icd").write_text("libmissing.so\n")
    program = "import clfilter; clfilter.asarray([1])"
    status, output = run_python("-c", program, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES=None)
    assert status == 1
    assert all(text in output for text in ("NoDeviceError", "clfilter[cpu]", "libmissing.so: cannot open"))


def test_the_drivers_of_an_environment_come_before_the_systems(tmp_path, monkeypatch):
    for folder, library in (("env/etc/OpenCL/vendors", "/env/libpocl.so.2"), ("system", "libgpu.so\r\n")):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "driver.icd").write_text(library)
    (tmp_path / "system/pocl.icd").write_text("libpocl.so.2.10.0\n")
    extra = tmp_path / "user/intel_opencl_rt-1.dist-info"
    extra.mkdir(parents=True)
    (extra / "RECORD").write_text("libintelocl.so,,\n")
    (tmp_path / "user/libintelocl.so").touch()
    monkeypatch.syspath_prepend(tmp_path / "user")
    monkeypatch.setattr("sys.prefix", str(tmp_path / "env"))
    monkeypatch.setattr("sys.base_prefix", str(tmp_path / "env"))
    monkeypatch.setattr(_drivers, "SYSTEM_VENDORS", tmp_path / "system")
    monkeypatch.delenv("OCL_ICD_VENDORS", raising=False)
    monkeypatch.setenv("OCL_ICD_FILENAMES", "libfirst.so")
    monkeypatch.setattr(clfilter._core, "load_driver", lambda library: [library])
    assert _drivers.find_devices() == [
        "libfirst.so",
        str(tmp_path / "user/libintelocl.so"),
        "/env/libpocl.so.2",
        "libgpu.so",
    ]


def test_a_device_is_chosen_by_name():
    device = clfilter.default_device()
    clfilter.set_default_device(clfilter.devices().index(device))
    assert clfilter.default_device() is device
    with pytest.raises(clfilter.NoDeviceError, match="no device matches 'abacus'"):
        clfilter.set_default_device("abacus")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_errors():
    on_device = clfilter.asarray(np.ones(3, np.float32))
    on_device + 1.0
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        refusals = 0
        try:
            for use in (lambda: on_device + 1.0, on_device.tolist, lambda: clfilter.run("flip", [1]), clfilter.devices):
                try:
                    use()
                except clfilter.Error as error:
                    refusals += "forked" in str(error)
        finally:
            os._exit(refusals)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 4
    assert on_device.tolist() == [1, 1, 1]


def test_ctrl_c_ends_a_long_run():
    assert run_python("-c", INTERRUPTED) == (0, "interrupted\n")


def test_threads_share_a_plan_with_constants_of_their_own(rng):
    a = random_array(rng, (8, 9))
    on_device = clfilter.asarray(a)
    gains = np.arange(200.0).tolist()
    with ThreadPoolExecutor(4) as threads:
        assert_same(list(threads.map(on_device.__mul__, gains)), [a * gain for gain in gains])


def test_the_installed_package_needs_only_the_c_and_cpp_runtimes():
    folder = Path(clfilter.__file__).parent
    if "site-packages" not in folder.parts:
        pytest.skip("the package is not installed")
    assert metadata.version("clfilter") == clfilter.__version__
    assert (folder / "py.typed").exists()
    found = subprocess.run(["ldd", clfilter._core.__file__], capture_output=True, text=True, check=True).stdout
    needed = {
        line.split()[0].split(".so")[0] for line in found.splitlines() if "=>" in line and str(folder) not in line
    }
    assert needed <= {"libstdc++", "libgcc_s", "libm", "libc"}
