# habitude records each command in the background, once it has ended. Needs bash 4.4.
# In ~/.bashrc: eval "$(habitude init bash)"
# shellcheck shell=bash disable=SC2016

__habitude_session="bash-$$-$RANDOM"
declare -ga __habitude_starts=()
declare -gA __habitude_nothing=()

# PS0 is expanded as each command starts, also for each of several pasted lines. This keeps what
# __habitude_start prints, and itself expands to nothing, as it does in a shell that only inherits PS0.
__habitude_ps0='${__habitude_session:+${__habitude_nothing[.${__habitude_starts[${#__habitude_starts[@]}]:=$(__habitude_start)}]-}}'

__habitude_entry() {
    HISTTIMEFORMAT='%s:' builtin history 1
}

# The status of the command before, whether a history is kept, the folder and the history's last entry.
__habitude_start() {
    printf '%s\037%s\037%s\037' "$?" "${HISTFILE:-/dev/null}" "$PWD"
    __habitude_entry
}

__habitude_record() {
    local last=$? index start status cwd entry before=${__habitude_seen-} histfile
    # starship runs an earlier PROMPT_COMMAND from its own, after the status is gone.
    [[ ${FUNCNAME[1]-} == starship_precmd ]] && last=${STARSHIP_CMD_STATUS-$last}
    for ((index = 0; index < ${#__habitude_starts[@]}; index++)); do
        start=${__habitude_starts[index]#*$'\037'} status=${__habitude_starts[index + 1]-$last}
        histfile=${start%%$'\037'*} start=${start#*$'\037'}
        cwd=${start%%$'\037'*} entry=${start#*$'\037'}
        # A line that was kept out of the history leaves its last entry as it was.
        if [[ $entry != "$before" && $histfile != /dev/null ]]; then
            (
                [[ $entry =~ ^[[:space:]]*[0-9]+\*?[[:space:]]+([0-9]+):(.*)$ ]] || exit
                ((BASH_REMATCH[1] > ${__habitude_unsure-0})) || exit
                printf %s "${BASH_REMATCH[2]}" | HABITUDE_COMMAND hook --shell bash --session "$__habitude_session" \
                    --cwd "$cwd" --status "${status%%$'\037'*}" --started "${BASH_REMATCH[1]}" >/dev/null 2>&1 &
            )
        fi
        before=$entry
    done
    __habitude_starts=() __habitude_unsure=0
    return "$last"
}

# This goes last, after whatever reads other terminals' lines into the history.
__habitude_prepare() {
    local last=$? index
    __habitude_seen=$(__habitude_entry)
    if shopt -q promptvars && [[ ${PS0-} != "$__habitude_ps0"* ]]; then
        PS0=${PS0-}
        PS0=$__habitude_ps0${PS0//"$__habitude_ps0"/}
    fi
    for index in "${!PROMPT_COMMAND[@]}"; do
        if [[ ${PROMPT_COMMAND[index]} == "$__habitude_both" && ${PROMPT_COMMAND[-1]} != "$__habitude_both" ]]; then
            # What was added since has yet to run. If it may read lines, only a later line is surely this shell's.
            [[ ${PROMPT_COMMAND[*]:index}$(declare -f -- "${PROMPT_COMMAND[@]:index}") == *history* ]] &&
                __habitude_unsure=$EPOCHSECONDS
            unset "PROMPT_COMMAND[index]"
            PROMPT_COMMAND+=("$__habitude_both")
        fi
    done
    return "$last"
}

# Stands in for an empty PROMPT_COMMAND, so that "$PROMPT_COMMAND; more" is still a command.
__habitude_pass() {
    return
}

__habitude_both='__habitude_record; __habitude_prepare'
if [[ ${PROMPT_COMMAND[*]-}${STARSHIP_PROMPT_COMMAND-} == *__habitude_record* ]]; then
    :
elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # Each element sees the command's own status, and other prompts only rewrite the first.
    PROMPT_COMMAND[0]=${PROMPT_COMMAND:-__habitude_pass}
    PROMPT_COMMAND+=("$__habitude_both")
else
    # A shell that inherits this has neither the variable nor the functions.
    # shellcheck disable=SC2178
    PROMPT_COMMAND='${__habitude_session:+__habitude_record}'$'\n'${PROMPT_COMMAND-}$'\n''${__habitude_session:+__habitude_prepare}'
fi
