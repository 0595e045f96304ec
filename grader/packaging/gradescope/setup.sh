#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

export DEBIAN_FRONTEND=noninteractive
apt_install() {
    apt-get update && apt-get install --yes --no-install-recommends -o APT::Cmd::Pattern-Only=true "$@"
}
provide() { command -v "$1" > /dev/null || apt_install "$1"; }
fail() { echo "error: $*" >&2 && exit 1; }

provide make
provide python3
python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' ||
    fail "the grader needs Python 3.10 or later: choose Ubuntu 22.04 or later as the base image"
cd /autograder/source

# The assignment's g++ goes first on PATH, here and in run_autograder.
links=/usr/local/lib/grader/bin
rm -rf "$links"
release=$(python3 -m grader.packaging.gradescope.autograder compiler)
if [[ -z $release ]]; then
    provide g++
elif [[ $(g++ -dumpversion 2> /dev/null | cut -d. -f1) != "$release" ]]; then
    provide "g++-$release" || fail "build.compiler asks for g++ $release, which apt could not" \
        "install: choose a base image that has the package g++-$release, or change build.compiler"
    install -d -m 755 "${links%/*}" "$links"
    for name in g++ c++; do ln -s "$(command -v "g++-$release")" "$links/$name"; done
    for name in gcc cc; do ln -s "$(command -v "gcc-$release")" "$links/$name"; done
fi
export PATH=$links:$PATH

wanted=$(python3 -m grader.packaging.gradescope.autograder packages)
read -ra packages <<< "$wanted"
if ((${#packages[@]})); then
    apt_install "${packages[@]}"
fi

# Student code may write only in the folders that sandbox.py clears, and in its own under TMPDIR.
find / -xdev \( -path /tmp -o -path /var/tmp \) -prune \
    -o \( -type d -o -type f \) -perm -o+w -exec chmod o-w {} +
export TMPDIR=/var/lib/grader
install -d -m 711 "$TMPDIR"

# Fail now, in front of the instructor, if anything would fail for the students.
python3 -m grader.packaging.gradescope.autograder prepare
