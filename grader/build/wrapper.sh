#!/bin/sh
# Every call of a compiler in a build comes through here:  wrapper.sh COMPILER ARGUMENT...
# These variables come from step.py, stubs.py, prebuilt.py and make.sh.
# Each list has one word on a line.
#   GRADER_DROP        patterns of the words to leave out
#   GRADER_FLAGS       words to put ahead of the build's own
#   GRADER_LINK_FLAGS  words to add where GRADER_LINKED is linked, or anything if that is empty
#   GRADER_STUB_FLAGS  words to put after the build's own, where stubs are built
#   GRADER_TOOLS       the linked files that the build may go on to run
#   GRADER_ASK         options with which to ask about each source, which a stub then replaces
#   GRADER_ASK_ALOUD   set if the errors that asking meets belong in the log
#   GRADER_LOG         a descriptor that leads to the build's log
#   GRADER_LAUNCHER    a script to which each command that compiles or links is handed
compiler=$1
shift
[ "$GRADER_WRAPPER" ] || exec "$compiler" "$@"
unset GRADER_WRAPPER LD_PRELOAD
set -f
IFS='
'
cd -P .
own=$GRADER_ROOT/.grader stage=link output= sources= inputs= options= previous=

for word; do
    shift
    case $previous in
    -o) output=$word ;;
    -M[FTQ]) ;;
    -[DILUlux] | -include | -imacros | -isystem | -iquote | -idirafter | -X*)
        options=$options$IFS$word ;;
    *)
        for pattern in $GRADER_DROP; do case $word in $pattern) continue 2 ;; esac; done
        case $word in
        -c | --compile | -S) [ $stage = query ] || stage=compile ;;
        -E | -M | -MM | -fsyntax-only | -print-* | -###) stage=query ;;
        -o | -M*) ;;
        -o*) output=${word#-o} ;;
        -?*) options=$options$IFS$word ;;
        *.[cC] | *.cc | *.cp | *.cpp | *.CPP | *.cxx | *.c++ | *.[hH] | *.hh | *.hpp | *.hxx)
            sources=$sources$IFS$word ;;
        *) inputs=$inputs$IFS$word ;;
        esac
        ;;
    esac
    previous=$word
    set -- "$@" "$word"
done
if [ $stage = query ] || [ "$output" = /dev/null ] || [ -z "$sources$inputs" ]; then
    exec "$compiler" "$@"
fi
[ ! -e "$own/failed" ] || exit 1
# A recipe may have sent the messages to a file. A probe in $(shell ...) has no MAKELEVEL.
if [ "$GRADER_LOG" ] && [ "$MAKELEVEL" ] && { true >&"$GRADER_LOG"; } 2> /dev/null; then
    exec 2>&"$GRADER_LOG"
fi

# The record that record.py reads: a call, and then the answer about each of its sources.
if [ "$GRADER_ASK" ]; then
    mkdir "$own/$$" && echo $$ >> "$own/calls"
    {
        printf '\036%s\037' call && printf '%s\037' "$PWD" "$compiler" $stage "$output"
        printf '%s\037' "$inputs" "$options"
        for source in $sources; do
            printf '\036%s\037%s\037' source "$source"
            (
                [ "$GRADER_ASK_ALOUD" ] || exec 2> /dev/null
                exec "$compiler" $options -w -idirafter "$own/include" $GRADER_ASK "$source"
            )
            ln -sf "$own/stub" "$own/$$/${source##*/}"
        done
    } > "$own/$$/record"
fi

# log.py reads this line, since the compiler's messages name files from where it is.
line=${compiler##*/}
for word; do line="$line $word"; done
printf '\036%s\037%s\037%s\n' "$GRADER_SOURCE" "$PWD" "$line" >&2

if [ "$GRADER_ASK" ]; then
    for word; do
        shift
        case $sources$IFS in *"$IFS$word$IFS"*) word=$own/$$/${word##*/} ;; esac
        set -- "$@" "$word"
    done
    set -- "$@" $GRADER_STUB_FLAGS
fi

# Debugging information calls the top of the sources /proc/self/cwd, wherever that is.
case $PWD/$* in
"$GRADER_SOURCE"/*"$GRADER_SOURCE"*) elsewhere=1 ;;
*) [ "$PWD" = "$GRADER_SOURCE" ] && elsewhere= || elsewhere=1 ;;
esac
if [ "$elsewhere" ]; then
    set -- "-fdebug-prefix-map=$GRADER_SOURCE=/proc/self/cwd" "$@"
else
    export PWD=/proc/self/cwd
fi

# A build may work in any folder, so each word that names a file of ours gets its whole path.
from_root() {
    rooted=
    for word; do
        case $word in .grader/*) word=$GRADER_ROOT/$word ;; esac
        rooted=$rooted$IFS$word
    done
}

if [ $stage = link ]; then
    linked=${output:-a.out} && linked=${linked##*/}
    from_root $GRADER_LINK_FLAGS
    [ "${GRADER_LINKED:-$linked}" != "$linked" ] || set -- "$@" $rooted
    # A student's program is not executable until the build is over, so no recipe can run it.
    case $IFS$GRADER_TOOLS$IFS in *"$IFS$linked$IFS"*) ;; *) [ "$GRADER_ASK" ] || umask 133 ;; esac
fi

from_root $GRADER_FLAGS
set -- "$compiler" $rooted "$@"
[ -z "$GRADER_LAUNCHER" ] || set -- sh "$GRADER_ROOT/$GRADER_LAUNCHER" "$@"
[ "$GRADER_IGNORING" ] || exec "$@"
"$@" || { : > "$own/failed" && exit 1; }
