# shellcheck shell=bash
# bash completion for rdm1cap

_rdm1cap() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words='' i
    COMPREPLY=()

    for ((i = 1; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            ((i + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$current")
            return
        fi
    done

    case $previous in
    -i | --interface) words="any $(command ls /sys/class/net 2>/dev/null) $(command ls /sys/class/infiniband 2>/dev/null)" ;;
    --device) words=$(command ls /sys/class/infiniband 2>/dev/null) ;;
    -w | --write | --from) return ;;
    -[csB] | --count | --snapshot-length | --buffer-size | --duration | --rotate-* | --keep)
        compopt +o default 2>/dev/null
        return
        ;;
    *)
        case ${COMP_WORDS[1]},$current in
        devices,*) words='--json --help' ;;
        annotate,-*) words='--device --from --interface --replace --force --help' ;;
        *,-*) words='--interface --write --count --duration --snapshot-length --buffer-size --no-promiscuous-mode
            --device --rotate-size --rotate-seconds --keep --force --help --version' ;;
        esac
        ((COMP_CWORD > 1)) || [[ $current == -* ]] || words='devices annotate'
        ;;
    esac
    # Names are compared here and not by compgen -W, which would expand them.
    local word list
    read -rd '' -a list <<<"$words"
    for word in "${list[@]}"; do
        [[ $word != "$current"* ]] || COMPREPLY+=("$(printf %q "$word")")
    done
}
complete -o default -F _rdm1cap rdm1cap
