"""Finds OpenCL drivers, as a loader does.

The loaders of the system, of conda and of PyOpenCL's wheel each miss some drivers that the others see, and whichever
comes into the process first serves everyone. So the package uses none of them.
"""

import os
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from . import _core
from ._errors import Error, NoDeviceError

SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")
_ADVICE = (
    "Install your GPU's OpenCL driver, or one for the CPU: `pip install 'clfilter[cpu]'`, "
    "`apt install pocl-opencl-icd` or `conda install -c conda-forge pocl`."
)


def _named_in(files: list[Path]) -> Iterator[str]:
    for file in files:
        if os.access(file, os.R_OK):
            yield from os.fsdecode(file.read_bytes()).strip().splitlines()[:1]


def _registered_in(folder: Path) -> Iterator[str]:
    return _named_in(sorted(folder.glob("*.icd")))


def _of_the_cpu_extra() -> Iterator[str]:
    """pip cannot register it, and need not put it under `sys.prefix`."""
    for package in metadata.distributions(name="intel-opencl-rt"):
        yield from (str(file.locate()) for file in package.files or () if file.name == "libintelocl.so")


def _libraries() -> Iterator[str]:
    yield from filter(None, os.environ.get("OCL_ICD_FILENAMES", "").split(":"))
    chosen = os.environ.get("OCL_ICD_VENDORS")
    if not chosen:
        yield from _of_the_cpu_extra()
        for prefix in dict.fromkeys((sys.prefix, sys.base_prefix)):
            yield from _registered_in(Path(prefix, "etc/OpenCL/vendors"))
        yield from _registered_in(SYSTEM_VENDORS)
    elif Path(chosen).is_dir():
        yield from _registered_in(Path(chosen))
    elif chosen.endswith(".icd"):
        yield from _named_in([Path(chosen) if os.sep in chosen else SYSTEM_VENDORS / chosen])
    else:
        yield chosen


def find_devices() -> list[int]:
    """The handles of all devices, of which there is at least one."""
    found: dict[str, list[int]] = {}
    faults = []
    for library in _libraries():
        # Two releases of one driver would share the libraries that they load later.
        driver = Path(library).name.split(".so")[0]
        if found.get(driver):
            continue
        try:
            found[driver] = _core.load_driver(library)
            faults.append(f"\n  {library}: it has no device")
        except Error as error:
            faults.append(f"\n  {library}: {error}")
    devices = list(dict.fromkeys(device for each in found.values() for device in each))
    if devices:
        return devices
    _core.refuse_forked_child()
    if chosen := os.environ.get("OCL_ICD_VENDORS"):
        faults.append(f"\n  OCL_ICD_VENDORS limits the search to {chosen}")
    raise NoDeviceError(f"no OpenCL device was found. {_ADVICE}{''.join(faults)}")
