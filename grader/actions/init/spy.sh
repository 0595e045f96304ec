#!/bin/sh
# Takes the place of the programs and tools that a recipe runs, and adds to the build's record
# what each was given. spying.py reads that.
own=$GRADER_ROOT/.grader tool=${0##*/}
mkdir "$own/spy$$" && echo "spy$$" >> "$own/calls"
field() { printf '%s\037' "$@" >> "$own/spy$$/record"; }
start() { head -c "$1" | tr -d '\000\036\037' >> "$own/spy$$/record"; field ''; }
field "$(printf '\036')spied" "$tool" $$ "$(pwd -P)"

case $tool in
program)
    field "$(readlink /proc/$$/fd/0)"
    if [ -t 0 ]; then field ""; else start 65536; fi
    field "$@"
    echo "spied-$$"
    ;;
diff | cmp)
    for word; do
        field "$word"
        case $word in -) start 64 ;; *) cat -- "$word" 2> /dev/null | start 64 ;; esac
    done
    ;;
valgrind)
    while case $1 in -*) ;; *) false ;; esac; do shift; done
    exec "$@"
    ;;
pkg-config | flex | bison) PATH=${PATH#*/.grader/spies:} && exec "$tool" "$@" ;;
esac
