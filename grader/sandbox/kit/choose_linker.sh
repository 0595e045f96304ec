#!/bin/sh
# Stands in for ld. gold takes a quarter of the time, but puts std::cout after a program's global
# variables rather than before them. An index just outside a global array, a common slip, would
# then have another effect than under the handout's command. So gold gets only those programs
# whose own static objects are all too small to be indexed.

# Huge pages for the linker's own heap save it up to a third of its time, and change no output.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216
objects=
for argument; do
    case $argument in
        -* | /*) ;;
        *.o) objects="$objects $argument" ;;
    esac
done
# nm would first load every linker plugin, which is slow on a machine that has clang.
symbols=$(readelf --syms --wide $objects) || exec ld "$@"
while read -r _ _ size kind _; do
    case $kind in
        OBJECT | COMMON | TLS) [ $((size)) -le 8 ] || exec ld "$@" ;;
    esac
done << END
$symbols
END
exec ld.gold "$@"
