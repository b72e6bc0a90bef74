#!/usr/bin/env bash
# Runs one check of the built library against Debian's packages, or skips it without them. CMakeLists.txt sets the
# variables.
set -euo pipefail
include=$(dirname "$0")/../../bindings/clfft/include
whole=$((${CLFILTER_TEST_ROUNDS:-1} > 1))
export LD_LIBRARY_PATH=$FOLDER${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# The argument is a program or a module, which must not get the system's clFFT.
require_ours() { ldd "$1" | grep -F "$FOLDER/libclFFT.so.2"; }

# The verdict is in what the client prints.
run_client() {
  local output
  output=$(clFFT-client "$@" 2>&1 || true)
  echo "clFFT-client $*: $output"
  [[ $output == *'*PASS*'* ]]
}

# It transforms a constant, and demands exact zeros in all other bins, which not every length can give.
whole_client() {
  local shape options
  for shape in '-x 1024' '-x 1000' '-x 262144' '-x 32 -y 64' '-x 16 -y 8 -z 32'; do
    for options in '' '--inv -o' '--double' '--inLayout 2 --outLayout 2' '--inLayout 2 -o' '--outLayout 2 -o' \
      '--inLayout 5 --outLayout 3' '--inLayout 5 --outLayout 4 -o' '--inLayout 3 --outLayout 5' \
      '--inLayout 4 --outLayout 5 -o --double'; do
      # shellcheck disable=SC2086 # each holds several words
      run_client $shape $options
    done
  done
  run_client -x 243 -b 3 --double
  run_client -x 16 -y 15 -z 14
  run_client -x 32 -y 64 -b 2 --inLayout 5 --outLayout 3
  run_client -x 32 -y 8 -b 2 -o --isX 2 --isY 70 --iD 600
  run_client -x 32 -y 8 -b 2 --isY 40 --iD 400 --osY 40 --oD 400
}

# The argument is a folder of headers. Prints each constant of the system's header, and the sizes of the types.
constants() {
  {
    printf '#include <clFFT.h>\n#include <stdio.h>\nint main(void) {\n'
    { "$CC" -w -E -P -DCL_TARGET_OPENCL_VERSION=120 /usr/include/clFFT.h && echo CLFFT_DUMP_PROGRAMS; } |
      grep -oE '\b(CLFFT_\w+|END[A-Z]+|P[A-Z]+CALLBACK)\b' | sort -u | sed 's/.*/printf("& %d\\n", (int)&);/'
    printf 'printf("%%zu\\n", sizeof(clfft%s));\n' Status Dim Layout Precision Direction SetupData PlanHandle
    echo '}'
  } | "$CC" -x c -DCL_TARGET_OPENCL_VERSION=120 -I "$1" -o constants -
  ./constants
}

case $1 in
  interface)
    [[ -f /usr/include/clFFT.h ]] || exit 77
    theirs=$(constants /usr/include)
    [[ $theirs == *'CLFFT_DEVICE_MISMATCH 4104'* ]]
    diff <(echo "$theirs") <(constants "$include")
    diff <(grep -oP 'CLFFTAPI\s+clfftStatus\s+\K\w+' /usr/include/clFFT.h | sort) \
      <(nm -D --defined-only "$FOLDER/libclFFT.so.2" | awk '{ print $3 }' | sort)
    ;;
  client)
    command -v clFFT-client || exit 77
    require_ours "$(command -v clFFT-client)"
    run_client -x 8 -b 5
    if ((whole)); then whole_client; fi
    ;;
  gpyfft)
    # Debian's modules belong to Debian's interpreter.
    package=/usr/lib/python3/dist-packages/gpyfft
    [[ -d $package ]] || exit 77
    require_ours "$package"/gpyfftlib.*.so
    tests=(test_gpyfftlib test_callback.TestCallbackPreMul.test_callback_post)
    if ((whole)); then tests=(test_gpyfftlib test_callback test_gpyfft test_batched); fi
    /usr/bin/python3 -I -B -m unittest --buffer "${tests[@]/#/gpyfft.test.}"
    ;;
  *) exit 2 ;;
esac
