#!/usr/bin/env bash
# usage: check.sh wheel|scipy|git. CMakeLists.txt sets the variables.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
checkout=$(realpath "$here/../..")
python=${CLFILTER_TEST_PYTHON:-$BUILD/venv/bin/python3}
work=$BUILD/tests/python/$1
options=("--config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE=$OPTIMISATION"
  "--config-settings=cmake.define.CLFILTER_WERROR=$WERROR")

skip() { echo "skipped: $1" && exit 77; }

command -v "$python" >/dev/null || skip "there is no $python; use ./run test, or set CLFILTER_TEST_PYTHON"
mkdir -p "$work" && cd "$work"

install_wheel() {
  rm -rf dist site-packages
  "$python" -m pip wheel --quiet --no-build-isolation --no-deps --wheel-dir dist "${options[@]}" \
    "--config-settings=build-dir=$work/build" "--config-settings=cmake.define.CLFILTER_ARCHIVE=$ARCHIVE" "$checkout"
  "$python" -m pip install --quiet --no-deps --target site-packages dist/clfilter-*.whl
  export PYTHONPATH=$work/site-packages:$checkout/tests/scipy_suite
}

# The argument is an interpreter that has the package.
count_nuclei() { "$1" "$checkout/tests/package/nuclei.py" "$checkout/client/examples"; }

run_pytest() { "$python" -m pytest -q -o "cache_dir=$work/pytest" "$@"; }

run_scipy_suite() {
  run_pytest -c /dev/null -p on_clfilter --disable-warnings --tb=line --pyargs scipy.ndimage.tests scipy.fft.tests "$@"
}

case $1 in
  wheel)
    install_wheel
    run_pytest "$here"
    run_scipy_suite --sample 20
    if ((${CLFILTER_TEST_ROUNDS:-1} >= 2)); then count_nuclei "$python"; fi
    ;;
  scipy)
    install_wheel
    run_scipy_suite
    ;;
  git)
    ((${CLFILTER_TEST_ROUNDS:-1} >= 2)) || skip "it compiles the library again, so it needs CLFILTER_TEST_ROUNDS=2"
    git -C "$checkout" rev-parse HEAD >/dev/null || skip "the sources are no git checkout"
    "$python" -m venv --clear venv
    venv/bin/pip install --quiet "${options[@]}" "git+file://$checkout@$(git -C "$checkout" rev-parse HEAD)"
    count_nuclei "$work/venv/bin/python3"
    ;;
  *) exit 2 ;;
esac
