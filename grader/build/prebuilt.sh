#!/bin/sh
# Takes the place of g++'s compiler proper and of its assembler, which g++ looks for in COMPILER_PATH.
# By then g++ has split any command into units, so it does not matter how a makefile is written.
#
# A result is named by a hash of the flags and of all the text that the unit reads, here and now.
# So a build takes one only where it would have made the same. prebuilt.py sets the JOB:
#   survey  list what could be made of each provided unit: its object, or else its include prefix
#   make    make those that are wanted, and skip the other listed units
#   use     take those that fit, and compile everything else as usual

set -f
IFS='
'
here=${0%/*}

start() {
    here=$(pwd -P)/$here
    ln "$0" "$here/cc1plus" && ln "$0" "$here/as" && export COMPILER_PATH="$here"
    exec "$@"
}

# Fails at any option that might read or write a file that we do not know of.
read_options() {
    flags= dependencies= strict= unit= output=
    case $COLLECT_GCC_OPTIONS in *"'-S'"* | *"'-save-temps"* | *"'-gz"* | *"$IFS"*) return 1 ;; esac
    [ -z "$COLLECT_AS_OPTIONS" ] || return
    while [ $# -gt 0 ]; do
        case $1 in
        -o) output=$2 && shift ;;
        -dumpdir | -dumpbase | -dumpbase-ext | -auxbase | -auxbase-strip) shift ;;
        -MD | -MMD | -MF | -MT | -MQ) dependencies=$dependencies$IFS$1$IFS$2 && shift ;;
        -MP) dependencies=$dependencies$IFS$1 ;;
        -Werror) strict=$1 ;;
        -[DUI] | -imultiarch | -iprefix | -isystem | -iquote | -include)
            flags=$flags$IFS$1$IFS$2 && shift ;;
        -gsplit-dwarf) return 1 ;;
        -quiet | -[DUIWOgm]* | -w | -std=* | -ansi | -pedantic* | -fno-* | -fsanitize* | \
            -f[Pp][Ii][CcEe] | -f*signed-char | -f*unwind-tables | -fstack-protector* | \
            -fstack-clash-protection | -fcf-protection* | -ftrivial-auto-var-init=* | \
            -fdiagnostics-color* | -fmax-errors=* | -fmessage-length=* | -fvisibility* | \
            -finstrument-functions* | -fexceptions | -fpermissive | -f*-prefix-map=* | \
            -ffp-contract=*)
            flags=$flags$IFS$1 ;;
        -*) return 1 ;;
        *) unit=$1 ;;
        esac
        shift
    done
    # A folder with another name in each session would leave nothing to use again.
    case $here in /tmp/.*) ;; *) case $flags$unit in *"${here%/*}"*) return 1 ;; esac ;; esac
}

# Sets `kind` and `name`, if the unit is a provided one or a copy of one.
look_up() {
    while IFS=' ' read -r kind prefix name; do
        [ "${unit##*/}" = "${name##*/}" ] && cmp -s "$unit" "$here/../$name" && return
    done < "$here/units"
    return 1
}

# Sets `key` and `header`. The unit's first lines are put beside it, to find the same files.
identify_prefix() {
    case $flags in *"$IFS-include$IFS"*) return 1 ;; esac
    header=${unit%"${unit##*/}"}.grader-$prefix
    { ln "$here/$prefix" "$header" 2> /dev/null || [ "$header" -ef "$here/$prefix" ]; } &&
        identify "$header"
}

# Sets `key`, unless the file needs something that is not here.
identify() {
    key=$({
        echo "$real$flags"
        "$real" -E -fdirectives-only $flags "$@" 2> /dev/null || : > "$here/failed.$$"
    } | sha256sum) && key=${key%% *} && ! rm "$here/failed.$$" 2> /dev/null
}

emit() {
    if [ "$output" = - ]; then cat; else cat > "$output"; fi
}

survey() {
    if identify "$unit"; then
        echo "object $key $name"
    elif identify_prefix; then
        [ -f "$HEADER_CACHE/$key.h.gch" ] && echo "cached $key $name" || echo "header $key $name"
    fi >> "$here/found"
    emit < /dev/null
}

precompile() {
    said=$("$real" $flags "$header" -o "$here/$$.s" "$@" 2>&1) && [ -z "$said" ]
}

make() {
    if [ "$kind" = object ] && identify "$unit"; then
        printf '%s\n' "$real" $flags "$unit" > "$here/$key.command"
        echo "#prebuilt $key" | emit
        return
    fi
    if [ "$kind" = header ] && identify_prefix && [ ! -f "$HEADER_CACHE/$key.h.gch" ]; then
        draft=$(mktemp "$HEADER_CACHE/draft.XXXXXXXX") &&
            { precompile --output-pch="$draft" || precompile --output-pch "$draft"; } && # g++ 13
            chmod 644 "$draft" && mv "$draft" "$HEADER_CACHE/$key.h.gch" &&
            echo '#error' > "$HEADER_CACHE/$key.h" # which g++ reads if it rejects the other
        rm -f "$draft"
    fi
    emit < /dev/null
}

use() {
    if [ "$kind" = object ]; then
        if identify "$unit" $dependencies && [ -f "$here/$key.gz" ] &&
            ! { [ "$strict" ] && [ -s "$here/$key.said" ]; }; then
            cat "$here/$key.said" >&2
            echo "#prebuilt $key" | emit
            return
        fi
        : > "$here/missed"
        return 1
    fi
    # Only in silence, since a precompiled header may alter messages. So -Werror is needless.
    identify_prefix && [ -f "$HEADER_CACHE/$key.h.gch" ] && said=$(
        "$real" -include "$HEADER_CACHE/$key.h" $flags $dependencies "$unit" -o "$here/$$.s" 2>&1
    ) && [ -z "$said" ] && emit < "$here/$$.s"
    set -- $?
    rm -f "$here/$$.s"
    return "$1"
}

# The first line of the text says whether it is a unit's own, or only the name of an object.
assemble() {
    options= input= output= first= previous=
    for word; do
        if [ "$previous" = -o ]; then output=$word; elif [ "$output" ]; then input=$word; fi
        [ "$input" ] || options=$options$IFS$word
        previous=$word
    done
    [ "$input" != - ] || input=
    [ "$output" ] && [ -f "${input:-$0}" ] || exec "$real" "$@"
    if [ "$input" ]; then read -r first < "$input"; else read -r first; fi
    stored=$here/${first#"#prebuilt "}
    case $JOB$first in
    "use#prebuilt "*) exec gzip -dc "$stored.gz" > "$output" ;;
    "make#prebuilt "*)
        # Through a pipe, as the text may be larger than the folder.
        { $(cat "$stored.command") -o - 2> "$stored.said" || echo .err; } | "$real" $options &&
            gzip -1 < "$output" > "$stored.draft" && mv "$stored.draft" "$stored.gz"
        "$real" $options < /dev/null
        ;;
    *)
        [ "$input" ] && exec "$real" "$@"
        # Not a pipeline, so that g++ sees how the assembler itself ends.
        mkfifo "$here/$$.pipe" && exec 3<&0
        { printf '%s\n' "$first" && exec cat <&3; } > "$here/$$.pipe" &
        exec "$real" "$@" < "$here/$$.pipe"
        ;;
    esac
}

case ${0##*/} in cc1plus | as) ;; *) start "$@" ;; esac
JOB=$PREBUILT_JOB HEADER_CACHE=$PREBUILT_HEADER_CACHE
unset COMPILER_PATH
real=$("$COLLECT_GCC" -print-prog-name="${0##*/}")
if [ "${0##*/}" = as ]; then
    assemble "$@"
else
    read_options "$@" && look_up && $JOB || exec "$real" "$@"
fi
