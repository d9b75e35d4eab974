# shellcheck shell=bash
# Generated from the option table of rdm1cap by the build target `manuals`. Do not edit.
_rdm1cap() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local commands='devices annotate cut scrub' command='' words='' prefix='' files='' list each
    COMPREPLY=()
    # bash splits --name=value at the equals sign.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
    # No word after -- is an option.
    [[ $option != -- && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]] && option=-- && command=-

    case $command,$option in
    ,-i | ,--interface) words=$(echo any; command ls /sys/class/net 2>/dev/null; command ls /sys/class/infiniband 2>/dev/null) ;;
    ,-w | ,--write) files=yes ;;
    ,-c | ,--count) ;;
    ,--duration) ;;
    ,-s | ,--snapshot-length) ;;
    ,-B | ,--buffer-size) ;;
    ,--device) words=$(command ls /sys/class/infiniband 2>/dev/null) ;;
    ,--rotate-size) ;;
    ,--rotate-seconds) ;;
    ,--keep) ;;
    ,--memory) ;;
    ,--after) ;;
    ,--stall) ;;
    ,--allow) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    ,--deny) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    ,--) words=$(compgen -c -- "$word") ;;
    annotate,--device) words=$(command ls /sys/class/infiniband 2>/dev/null) ;;
    annotate,--from) files=yes ;;
    annotate,-i | annotate,--interface) ;;
    cut,--connection) ;;
    cut,--xid) ;;
    cut,--from) ;;
    cut,--to) ;;
    cut,--stall) ;;
    cut,--allow) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    cut,--deny) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    scrub,--map) files=yes ;;
    *,--) files=yes ;;
    *)
        case $command,$word in
        ,-*) words='--interface --write --count --duration --headers-only --force --snapshot-length --buffer-size --no-promiscuous-mode --device --rotate-size --rotate-seconds --keep --on-trouble --memory --after --stall --allow --deny --help --version' ;;
        devices,*) words='--json --help --version' ;;
        annotate,-*) words='--device --from --interface --replace --force --help --version' ;;
        cut,-*) words='--connection --xid --from --to --trouble --stall --allow --deny --force --help --version' ;;
        scrub,-*) words='--map --force --help --version' ;;
        *) files=yes ;;
        esac
        ((COMP_CWORD > 1)) || words+=" $commands"
        ;;
    esac
    [[ $files ]] && compopt -o default 2>/dev/null
    # Names are compared here and not by compgen -W, which would expand them.
    read -rd '' -a list <<<"$words"
    for each in "${list[@]}"; do
        [[ $prefix$each != "$word"* ]] || COMPREPLY+=("$prefix$(printf %q "$each")")
    done
}
complete -F _rdm1cap rdm1cap
