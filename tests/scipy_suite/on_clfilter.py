"""A pytest plugin that runs SciPy's own tests on our modules, and says why each that does not pass does not.

    python -m pytest -p on_clfilter --pyargs scipy.ndimage.tests scipy.fft.tests

Tests that never call our functions are not counted. The run fails if a test fails for no reason in reasons.toml.
"""

import functools
import os
import random
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

import clfilter
import pytest
import scipy.fft
import scipy.ndimage
from scipy._lib._array_api import xp_capabilities_table

REASONS = tomllib.loads(Path(__file__).with_name("reasons.toml").read_text())["reason"]
PASSED, UNSUPPORTED, EXPLAINED, UNEXPLAINED = "passed", "not supported", "failed for a known reason", "failed"
calls = Counter()
verdicts = Counter()
reasons_met = Counter()


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, metavar="N", help="run only so many tests, which are always the same")


def counted(function):
    @functools.wraps(function)
    def call(*args, **kwargs):
        calls["all"] += 1
        return function(*args, **kwargs)

    return call


def pytest_configure():
    if "CLFILTER_TEST_DEVICE" in os.environ:
        os.environ["CLFILTER_DEVICE"] = os.environ["CLFILTER_TEST_DEVICE"]
    for ours, theirs in ((clfilter.ndimage, scipy.ndimage), (clfilter.fft, scipy.fft)):
        for name in set(ours.__all__) & set(theirs.__all__):
            stand_in = counted(getattr(ours, name))
            # Where pickle looks for it, so that another process gets our function.
            setattr(sys.modules[stand_in.__module__], stand_in.__name__, stand_in)
            # SciPy's tests look up their marks by the function.
            if getattr(theirs, name) in xp_capabilities_table:
                xp_capabilities_table[stand_in] = xp_capabilities_table[getattr(theirs, name)]
            setattr(theirs, name, stand_in)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if size := config.getoption("sample"):
        items[:] = sorted(items, key=lambda item: random.Random(item.name).random())[:size]


def reason_for(test, error):
    message = f"{type(error).__name__}: {error}"
    for reason in REASONS:
        if re.search(reason.get("tests", ""), test) and re.search(reason.get("error", ""), message, re.DOTALL):
            return reason["why"]
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call" and calls.pop("all", 0) and not report.skipped:
        why = call.excinfo and reason_for(item.nodeid, call.excinfo.value)
        is_unsupported = why and call.excinfo.errisinstance(NotImplementedError)
        verdict = PASSED if report.passed else UNSUPPORTED if is_unsupported else EXPLAINED if why else UNEXPLAINED
        # On the report, which reaches the main process under pytest-xdist.
        report.user_properties.append(("clfilter", (item.path.parent.parent.name, verdict, why)))
        if why:
            report.outcome, report.wasxfail = "skipped", why
    return report


def pytest_runtest_logreport(report):
    if found := dict(report.user_properties).get("clfilter"):
        verdicts[found[0], found[1]] += 1
        reasons_met[found[2]] += 1


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section(f"SciPy {scipy.__version__} on clfilter")
    for why, count in reasons_met.most_common():
        if why:
            terminalreporter.line(f"{count:6}  {why}")
    for module in ("ndimage", "fft"):
        counts = {verdict: verdicts[module, verdict] for verdict in (PASSED, UNSUPPORTED, EXPLAINED, UNEXPLAINED)}
        if total := sum(counts.values()):
            listed = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
            terminalreporter.line(f"{module}: {listed} ({counts[PASSED] / total:.1%} passed)")
