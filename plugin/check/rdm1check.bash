# shellcheck shell=bash
# Generated from the option table of rdm1check by the build target `manuals`. Do not edit.
_rdm1check() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local commands='' command='' words='' prefix='' files='' list each
    COMPREPLY=()
    # bash splits --name=value at the equals sign.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
    # No word after -- is an option.
    [[ $option != -- && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]] && option=-- && command=-

    case $command,$option in
    ,--fail-on) words='note warning error' ;;
    ,--allow) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    ,--deny) words=$("${1/%rdm1cap/rdm1check}" --list-rules 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    ,--judge) words='client server' ;;
    ,--min-coverage) ;;
    ,--max-latency) ;;
    ,--stall) ;;
    ,--inline-threshold) ;;
    ,--format) words='text json junit html' ;;
    ,--port) ;;
    ,-o | ,--preference) ;;
    ,-j | ,--jobs) ;;
    *,--) files=yes ;;
    *)
        case $command,$word in
        ,-*) words='--fail-on --allow --deny --judge --min-coverage --max-latency --stall --inline-threshold --format --join --follow --port --preference --jobs --list-rules --help --version' ;;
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
complete -F _rdm1check rdm1check
