#!/usr/bin/env bash
# Runs one check of the packages, in the current directory. CMakeLists.txt sets the variables.
set -euxo pipefail
here=$(dirname "$0")
checkout=$here/../..
prefix=$PWD/prefix

# Copies the user's project to where nothing of the checkout is near.
consumer=$(mktemp -d)
trap 'rm -rf "$consumer"' EXIT
cp "$here"/consumer/* "$checkout/client/examples/blur.c" "$consumer"

run_consumer() {
  test "$("$consumer/build/version")" = "$VERSION"
  "$consumer/build/blur"
}

# The arguments go to CMake.
with_cmake() {
  "$CMAKE" -S "$consumer" -B "$consumer/build" "$@"
  "$CMAKE" --build "$consumer/build"
  run_consumer
}

# The argument is an installation's prefix.
with_pkg_config() {
  export PKG_CONFIG_PATH=$1/$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  test "$(pkg-config --modversion clfilter)" = "$VERSION"
  pkg-config --exists 'clfilter >= 0.1'
  mkdir "$consumer/build"
  for program in version blur; do
    # xargs understands how pkg-config escapes the spaces in a path.
    { echo "$CFLAGS" && pkg-config --cflags --libs clfilter && echo -lm; } |
      xargs "$CC" -o "$consumer/build/$program" "$consumer/$program.c"
  done
  LD_LIBRARY_PATH=$1/$LIBDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run_consumer
}

# The argument is a generator of CPack's. The result lies in a folder of that name.
pack() {
  rm -rf "$1"
  "$CPACK" --config "$BUILD/CPackConfig.cmake" -G "$1" -B "$PWD/$1"
}

# The argument is an installation's prefix. The workflow compiles for half a minute on a CPU.
count_nuclei() {
  local python=${CLFILTER_TEST_PYTHON:-$BUILD/venv/bin/python3}
  ((${CLFILTER_TEST_ROUNDS:-1} > 1)) && [[ -e $BUILD/bin/clfilter ]] && command -v "$python" || return 0
  env -u LD_LIBRARY_PATH "$python" "$here/nuclei.py" "$1/share/doc/clfilter/client/examples" "$1/$BINDIR/clfilter"
}

# The arguments are a library and its header. The private functions are what clfilter_mpi calls.
check_exports() {
  local library=$prefix/$LIBDIR/$1.so
  test "$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')" = "$1.so.${VERSION%%.*}"
  sed -nE 's/^CLFILTER_API [^(]* (clfilter\w+)\(.*/\1/p' "$checkout/include/clfilter/$2" | sort >"$consumer/declared"
  nm -D --defined-only "$library" | awk '$3 !~ /^clfilterPrivate/ { print $3 }' | sort | diff "$consumer/declared" -
  # Those that were released must stay.
  awk -v library="$1" '$1 == library { print $2 }' "$checkout"/tests/released/*/symbols.txt | sort -u >"$consumer/released"
  test -s "$consumer/released"
  comm -12 "$consumer/released" "$consumer/declared" | diff "$consumer/released" -
}

case $1 in
  tarball)
    pack TGZ
    rm -rf "$prefix" && mkdir "$prefix"
    tar -xf TGZ/clfilter-"$VERSION"-*.tar.gz -C "$prefix" --strip-components=1
    test -s "$prefix/share/doc/clfilter/LICENSE"
    test -s "$prefix/share/doc/clfilter/docs/api.md"
    ;;
  debian)
    command -v dpkg-shlibdeps && command -v file || exit 77
    pack DEB
    dpkg-deb --field DEB/clfilter_"$VERSION"_*.deb Depends | grep opencl-dev
    dpkg-deb --extract DEB/clfilter_"$VERSION"_*.deb "$consumer/root"
    with_pkg_config "$consumer/root/usr"
    count_nuclei "$consumer/root/usr"
    ;;
  find_package)
    with_cmake -DCMAKE_PREFIX_PATH="$prefix" -DWANTED="$VERSION"
    # A project that was written for a release asks for that release.
    for release in "$checkout"/tests/released/*/; do with_cmake -DWANTED="$(basename "$release")"; done
    ;;
  pkg_config) with_pkg_config "$prefix" ;;
  fetch_content)
    # It builds the whole library again.
    ((${CLFILTER_TEST_ROUNDS:-1} > 1)) && command -v git || exit 77
    # A repository of the files as they are now, since the checkout may have changes or be no repository.
    repository=$consumer/clfilter.git
    git init --quiet --bare --initial-branch=main "$repository"
    git=(git -C "$checkout" --git-dir="$repository" --work-tree=. -c user.name=test -c user.email=test@localhost)
    "${git[@]}" add CMakeLists.txt LICENSE README.md bindings client cmake docs include kernels library tests
    "${git[@]}" commit --quiet --no-gpg-sign --message=test
    with_cmake -DREPOSITORY="file://$repository" -DCMAKE_UNITY_BUILD=ON
    ;;
  exports) check_exports libclfilter clfilter.h ;;
  mpi)
    "$CMAKE" -S "$here/mpi_consumer" -B "$consumer/build" -DCMAKE_PREFIX_PATH="$prefix"
    "$CMAKE" --build "$consumer/build"
    "$consumer/build/consumer"
    [[ $(PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig:${PKG_CONFIG_PATH:-} pkg-config --libs clfilter_mpi) == *_mpi* ]]
    if [[ -e $prefix/$LIBDIR/libclfilter_mpi.so ]]; then check_exports libclfilter_mpi mpi.h; fi
    ;;
  clfft)
    own=$prefix/$LIBDIR/clfilter/clfft
    test -z "$(find "$prefix" -name '*clFFT*' -not -path "$own/*")"
    "$CMAKE" -S "$here/clfft_consumer" -B "$consumer/build" -DCMAKE_PREFIX_PATH="$own"
    "$CMAKE" --build "$consumer/build"
    { echo "$CFLAGS" && PKG_CONFIG_PATH=$own/lib/pkgconfig pkg-config --cflags --libs clFFT; } |
      xargs "$CC" -o "$consumer/build/other" "$here/clfft_consumer/main.c"
    for program in "$consumer"/build/{consumer,other}; do
      ldd "$program" | grep -F "libclFFT.so.2 => $own/"
      "$program"
    done
    ;;
  fortran)
    "$CMAKE" -S "$here/fortran_consumer" -B "$consumer/build" -DCMAKE_PREFIX_PATH="$prefix"
    "$CMAKE" --build "$consumer/build"
    PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig:${PKG_CONFIG_PATH:-} pkg-config --cflags --libs clfilter_fortran |
      xargs "$FC" -o "$consumer/build/other" "$here/fortran_consumer/main.f90"
    for program in "$consumer"/build/{consumer,other}; do
      test "$(LD_LIBRARY_PATH=$prefix/$LIBDIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$program")" = "$VERSION"
    done
    ;;
  client)
    env -u LD_LIBRARY_PATH "$prefix/$BINDIR/clfilter" filters | grep gaussian
    count_nuclei "$prefix"
    ;;
  *) exit 2 ;;
esac
