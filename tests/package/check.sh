#!/usr/bin/env bash
# Runs one check of the installed package, in the current directory. CMakeLists.txt sets the variables.
set -euxo pipefail
here=$(dirname "$0")
prefix=$PWD/prefix

case $1 in
  install)
    rm -rf staged "$prefix"
    "$CMAKE" --install "$BUILD" --prefix "$PWD/staged"
    mv staged "$prefix"
    ;;
  find_package)
    rm -rf consumer
    "$CMAKE" -S "$here/consumer" -B consumer -DCMAKE_PREFIX_PATH="$prefix" -DWANTED="$VERSION"
    "$CMAKE" --build consumer
    test "$(consumer/consumer)" = "$VERSION"
    ;;
  pkg_config)
    export PKG_CONFIG_PATH=$prefix/$LIBDIR/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
    test "$(pkg-config --modversion clfilter)" = "$VERSION"
    # xargs understands how pkg-config escapes the spaces in a path.
    { echo "$CFLAGS" && pkg-config --cflags --libs clfilter; } | xargs "$CC" -o by_pkg_config "$here/consumer/main.c"
    test "$(LD_LIBRARY_PATH=$prefix/$LIBDIR ./by_pkg_config)" = "$VERSION"
    ;;
  exports)
    library=$prefix/$LIBDIR/libclfilter.so
    test "$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')" = "libclfilter.so.${VERSION%%.*}"
    sed -nE 's/^CLFILTER_API [^(]* (clfilter\w+)\(.*/\1/p' "$here"/../../include/clfilter/*.h | sort >declared
    nm -D --defined-only "$library" | awk '{ print $3 }' | sort | diff declared -
    ;;
  client)
    env -u LD_LIBRARY_PATH "$prefix/$BINDIR/clfilter" filters | grep gaussian
    ;;
  *) exit 2 ;;
esac
