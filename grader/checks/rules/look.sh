#!/bin/sh
# g++ starts each of its stages through this (-wrapper). No code comes of them: the "program"
# that the linker leaves is a record of what the compiler saw in the student's files.
#   look.sh MODE STAGE ARGUMENT...    MODE is text, calls or inline-calls
here=${0%/*} mode=$1
shift
case " $* " in *" -E "*) exec "$@" ;; esac

made=a.out before=
for argument; do
    shift
    if [ "$before" = -o ]; then made=$argument; elif [ "$argument" != -o ]; then set -- "$@" "$argument"; fi
    before=$argument
done

case ${1##*/} in
    cc1 | cc1plus)
        work=$here/$$
        "$@" -w -E -dI -o "$work" || exit
        if [ "$mode" = text ]; then
            echo "#unit ${1##*/}"
            sed -n '/^# [0-9]* "/h; G; /\n# [0-9]* "\/student\//P' "$work"
        elif grep -q '^# [0-9]* "/student/' "$work"; then
            if [ "$mode" = inline-calls ]; then # -flto saves assembling all that is then kept
                set -- "$@" -fkeep-inline-functions -fkeep-static-functions -flto
            fi
            : > "$work" > "$work.linked"
            "$@" -w -O0 -g0 -fno-builtin -o /dev/null -fdump-tree-gimple-lineno="$work" \
                -fdump-tree-lower-lineno-asmname="$work.linked" || exit
            grep -a '\[/student/' "$work"
            # A function whose address is taken shows its namespace only in its linker's name.
            sed -nE 's|^[^[]*(\[/student/[^]]*\]).*[ (&](_Z\w+).*|\1 \2|p' "$work.linked" | c++filt -p
        fi >> "$here/seen"
        rm -f "$work" "$work.linked"
        ;;
esac
[ "$made" = - ] || cat "$here/seen" > "$made"
