# habitude records each command in the background, once it has ended. Needs bash 4.4.
# In ~/.bashrc: eval "$(habitude init bash)"
# shellcheck shell=bash

__habitude_session="bash-$$-$RANDOM"

__habitude_record() {
    local status=$? number='\#' entry
    number=${number@P}
    entry=$(HISTTIMEFORMAT='%s:' builtin history 1)
    # An empty line leaves the number as it was; a line kept out of the history leaves the entry.
    if [[ -n ${__habitude_number-} && $number != "$__habitude_number" && $entry != "${__habitude_entry-}" &&
        $entry =~ ^[[:space:]]*[0-9]+\*?[[:space:]]+([0-9]+):(.*)$ ]]; then
        (printf %s "${BASH_REMATCH[2]}" | HABITUDE_COMMAND hook --shell bash --session "$__habitude_session" \
            --cwd "${__habitude_cwd-$PWD}" --status "$status" --started "${BASH_REMATCH[1]}" >/dev/null 2>&1 &)
    fi
    __habitude_number=$number __habitude_entry=$entry __habitude_cwd=$PWD
    return "$status"
}

# It goes first, to see the command's own status.
if [[ ${PROMPT_COMMAND[*]-} != *__habitude_record* ]]; then
    PROMPT_COMMAND="__habitude_record${PROMPT_COMMAND:+$'\n'$PROMPT_COMMAND}"
fi
