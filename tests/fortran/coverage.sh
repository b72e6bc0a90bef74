#!/usr/bin/env bash
# Compares the C headers with the modules: each function with its arguments, each constant, and each struct's members.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Each prints a line for a function or a struct, with the names in it, and one for a constant.
in_headers() {
  sed -nE 's/^#define (CLFILTER_\w+) ([0-9]+).*/\1 = \2/p' include/clfilter/*.h | grep -v _VERSION_
  perl -0777 -ne '
    s{/\*.*?\*/}{}gs; s/\[\d+\]//g; s/\w+\(CL_CALLBACK\* (\w+)\)\(.*?\)/pointer $1/g;
    while (/^CLFILTER_API [^(]* (\w+)\((.*?)\);/gms) { my ($name, $list) = ($1, $2);
      print join(" ", $name, grep { $_ ne "void" } "$list," =~ /(\w+),/g), "\n" }
    while (/typedef struct \{(.*?)\} (\w+);/gs) { my ($name, $list) = ($2, $1);
      print join(" ", $name, $list =~ /(\w+)[,;]/g), "\n" }' include/clfilter/*.h
}

in_modules() {
  sed -nE 's/.*parameter :: (CLFILTER_.*)/\1/p' bindings/fortran/constants.f90
  perl -0777 -ne '
    s/ &\n *//g; s/\(\d+\)//g;
    while (/function (\w+)\((.*?)\) ?bind/g) { my ($name, $list) = ($1, $2); print join(" ", $name, $list =~ /\w+/g), "\n" }
    while (/type, bind\(C\) :: (\w+)(.*?)end type/gs) { my ($name, $list) = ($1, $2);
      print join(" ", $name, map { /\w+/g } $list =~ /:: (.*)/g), "\n" }' bindings/fortran/{c,mpi_c}.f90
}

declared=$(in_headers | sort)
[[ $declared == *'clfilterAddInput plan layout value'* ]]
diff <(echo "$declared") <(in_modules | sort)
