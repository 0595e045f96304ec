#!/bin/sh
# wrapper.sh hands each command to this, as it might to ccache:  prebuilt.sh COMPILER ARGUMENT...
#
# A result is named by a hash of the flags and of all the text that a unit reads, here and now.
# So a build takes one only where it would have made the same. prebuilt.py sets PREBUILT_JOB:
#   survey  list what could be made of each provided unit: its object, or else its include prefix
#   make    make those that are wanted, and skip the other listed units
#   use     take those that fit, and leave everything else to the command
compiler=$1
shift
set -f
IFS='
'
here=${0%/*} headers=$PREBUILT_HEADER_CACHE

# Fails at any option that might read or write a file that we do not know of.
read_options() {
    flags= dependencies= strict= units= output= links=1
    while [ $# -gt 0 ]; do
        case $1$2 in *"$IFS"*) return 1 ;; esac
        case $1 in
        -c | --compile) links= ;;
        -o) output=$2 && shift ;;
        -o*) output=${1#-o} ;;
        -M[FTQ]) dependencies=$dependencies$IFS$1$IFS$2 && shift ;;
        -MD | -MMD | -MP | -M[FTQ]?*) dependencies=$dependencies$IFS$1 ;;
        -Werror) strict=$1 ;;
        -[lL] | -Xlinker) shift ;;
        -[lL]* | -Wl,* | -static-lib* | -pie | -no-pie | -rdynamic | -fuse-ld=* | -s | -pipe) ;;
        -[DUI] | -isystem | -iquote | -include) flags=$flags$IFS$1$IFS$2 && shift ;;
        -W[ap],* | -gsplit-dwarf) return 1 ;;
        -[DUIWOgm]* | -w | -std=* | --std=* | -stdlib=* | -ansi | -pedantic* | --pedantic* | \
            -pthread | -static | -isystem?* | -iquote?* | -fno-* | -fsanitize* | -f[Pp][Ii][CcEe] | \
            -f*signed-char | -f*unwind-tables | -fstack-protector* | -fstack-clash-protection | \
            -fcf-protection* | -ftrivial-auto-var-init=* | -fmax-errors=* | -fvisibility* | \
            -finstrument-functions* | -fexceptions | -fpermissive | -f*-prefix-map=* | \
            -ffp-contract=*)
            flags=$flags$IFS$1 ;;
        -* | @*) return 1 ;;
        *) units=$units$IFS$1 ;;
        esac
        shift
    done
    [ -z "$links" ] || dependencies=
    # A folder with another name in each session would leave nothing to use again.
    case $here in /tmp/.*) ;; *) case $flags$units in *"$GRADER_ROOT"*) return 1 ;; esac ;; esac
}

# Sets `kind`, `prefix` and `name`, if the unit is a provided one or a copy of one.
look_up() {
    while IFS=' ' read -r kind prefix name; do
        [ "${unit##*/}" = "${name##*/}" ] && cmp -s "$unit" "$GRADER_ROOT/$name" && return
    done < "$here/units"
    return 1
}

# Sets `key`, unless the file needs something that is not here.
identify() {
    key=$({
        echo "$compiler$IFS$version$flags$IFS$folder"
        "$compiler" -E "$unexpanded" $flags "$@" 2> /dev/null || : > "$here/failed.$$"
    } | sha256sum) && key=${key%% *} && ! rm "$here/failed.$$" 2> /dev/null
}

# Sets `key` and `header`. The unit's first lines are put beside it, to find the same files.
identify_prefix() {
    case $flags in *"$IFS-include$IFS"*) return 1 ;; esac
    header=${unit%"${unit##*/}"}.grader-$prefix
    [ -z "$is_clang" ] &&
        { ln "$here/$prefix" "$header" 2> /dev/null || [ "$header" -ef "$here/$prefix" ]; } &&
        identify -x c++ "$header"
}

silently() {
    said=$("$compiler" $flags "$@" 2>&1) && [ -z "$said" ]
}

leave_empty() {
    "$compiler" -c -x assembler /dev/null -o "$object"
}

survey() {
    if identify "$unit"; then
        echo "object $key $name"
    elif identify_prefix; then
        [ -f "$headers/$key.h.gch" ] && echo "cached $key $name" || echo "header $key $name"
    fi >> "$here/found"
    leave_empty
}

make() {
    if [ "$kind" = object ] && identify "$unit"; then
        # Through a pipe, as the assembler's text may be larger than the folder.
        "$compiler" $flags -pipe -c "$unit" -o "$object" 2> "$here/$key.said" &&
            gzip -1 < "$object" > "$here/draft.$$" && mv "$here/draft.$$" "$here/$key.gz"
    elif [ "$kind" = header ] && identify_prefix && [ ! -f "$headers/$key.h.gch" ]; then
        draft=$(mktemp "$headers/draft.XXXXXXXX") && silently -x c++-header "$header" -o "$draft" &&
            chmod 644 "$draft" && mv "$draft" "$headers/$key.h.gch" &&
            echo '#error' > "$headers/$key.h" # which g++ reads if it rejects the other
        rm -f "$draft"
    fi
    leave_empty
}

use() {
    if [ "$kind" != object ]; then
        # Only in silence, since a precompiled header may alter messages. So -Werror is needless.
        identify_prefix && [ -f "$headers/$key.h.gch" ] &&
            silently -include "$headers/$key.h" $dependencies -pipe -c "$unit" -o "$object"
        return
    fi
    # With -E, the compiler does not know of the object, after which it would name these.
    set -- $dependencies
    case $dependencies in '' | *-MF*) ;; *) set -- "$@" -MF "${object%.*}.d" ;; esac
    case $dependencies in '' | *-M[TQ]*) ;; *) set -- "$@" -MQ "$object" ;; esac
    if identify "$@" "$unit" && [ -f "$here/$key.gz" ] &&
        ! { [ "$strict" ] && [ -s "$here/$key.said" ]; }; then
        gzip -dc "$here/$key.gz" > "$object" && cat "$here/$key.said" >&2 && return
    fi
    : > "$here/missed"
    return 1
}

# Makes the unit's `object` by the job's means, where the command itself would have put it.
take() {
    version=$("$compiler" --version) folder=$(pwd -P) && folder=${folder#"$GRADER_ROOT"}
    case $version in
    *clang*) is_clang=1 unexpanded=-frewrite-includes ;;
    *) is_clang= unexpanded=-fdirectives-only ;;
    esac
    object=${unit##*/} && object=${output:-${object%.*}.o}
    [ -z "$links" ] || { object=$(mktemp -t ccXXXXXX.o) && temporary=$temporary$IFS$object; }
    "$PREBUILT_JOB"
}

# Each unit that is taken leaves the command. If that links, its object stands in its place.
read_options "$@" || exec "$compiler" "$@"
temporary= left=
for unit; do
    shift
    case $units$IFS in *"$IFS$unit$IFS"*)
        if look_up && take; then
            [ -z "$links" ] || set -- "$@" "$object"
            continue
        fi
        left=1
        ;;
    esac
    set -- "$@" "$unit"
done
[ "$links$left" ] || exit 0
[ "$temporary" ] || exec "$compiler" "$@"
trap 'rm -f $temporary' EXIT
"$compiler" ${is_clang:+-Qunused-arguments} "$@"
