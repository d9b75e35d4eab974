# shellcheck shell=bash
# Generated from the option table of rdm1link by the build target `manuals`. Do not edit.
_rdm1link() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local commands='conform serve ping bridge' command='' words='' prefix='' files='' list each
    COMPREPLY=()
    # bash splits --name=value at the equals sign.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=${COMP_WORDS[1]}
    # No word after -- is an option.
    [[ $option != -- && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]] && option=-- && command=-

    case $command,$option in
    conform,--connect) ;;
    conform,--listen) ;;
    conform,--only) words=$("$1" conform --list 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    conform,--skip) words=$("$1" conform --list 2>/dev/null | cut -d ' ' -f 1) prefix=${word%"${word##*,}"} ;;
    conform,--export) ;;
    conform,--expect) files=yes ;;
    conform,--format) words='text json junit' ;;
    conform,--program) ;;
    conform,--program-version) ;;
    conform,--connect-timeout) ;;
    conform,--timeout) ;;
    conform,--encoding) words='compact xdr' ;;
    conform,--max-frame) ;;
    conform,--rcvbuf) ;;
    conform,--sndbuf) ;;
    conform,-w | conform,--write) files=yes ;;
    conform,--) words=$(compgen -c -- "$word") ;;
    serve,--listen) ;;
    serve,--grant) ;;
    serve,--max-connections) ;;
    serve,--connect-timeout) ;;
    serve,--timeout) ;;
    serve,--encoding) words='compact xdr' ;;
    serve,--max-frame) ;;
    serve,--rcvbuf) ;;
    serve,--sndbuf) ;;
    serve,-w | serve,--write) files=yes ;;
    ping,--connect) ;;
    ping,-c | ping,--count) ;;
    ping,--window) ;;
    ping,--size) ;;
    ping,--fault) words=$("$1" ping --list-faults 2>/dev/null | cut -d ' ' -f 1) ;;
    ping,--program) ;;
    ping,--program-version) ;;
    ping,--connect-timeout) ;;
    ping,--timeout) ;;
    ping,--encoding) words='compact xdr' ;;
    ping,--max-frame) ;;
    ping,--rcvbuf) ;;
    ping,--sndbuf) ;;
    ping,-w | ping,--write) files=yes ;;
    bridge,--listen) ;;
    bridge,--connect) ;;
    bridge,--rdm1) words='listen connect both' ;;
    bridge,--grant) ;;
    bridge,--max-connections) ;;
    bridge,--connect-timeout) ;;
    bridge,--timeout) ;;
    bridge,--encoding) words='compact xdr' ;;
    bridge,--max-frame) ;;
    bridge,--rcvbuf) ;;
    bridge,--sndbuf) ;;
    bridge,-w | bridge,--write) files=yes ;;
    *,--) files=yes ;;
    *)
        case $command,$word in
        conform,*) words='--connect --listen --only --skip --list --export --expect --format --rdma --program --program-version --connect-timeout --timeout --encoding --max-frame --rcvbuf --sndbuf --write --force --help --version' ;;
        serve,*) words='--listen --grant --max-connections --udp --connect-timeout --timeout --encoding --max-frame --rcvbuf --sndbuf --write --force --help --version' ;;
        ping,*) words='--connect --count --window --size --fault --list-faults --rdma --program --program-version --udp --connect-timeout --timeout --encoding --max-frame --rcvbuf --sndbuf --write --force --help --version' ;;
        bridge,*) words='--listen --connect --rdm1 --grant --max-connections --udp --connect-timeout --timeout --encoding --max-frame --rcvbuf --sndbuf --write --force --help --version' ;;
        ,*) words='--help --version' ;;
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
complete -F _rdm1link rdm1link
