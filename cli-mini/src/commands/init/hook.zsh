# habitude records each command in the background, once it has ended.
# In ~/.zshrc: eval "$(habitude init zsh)"

zmodload zsh/datetime
autoload -Uz add-zsh-hook
typeset -g __habitude_session="zsh-$$-$RANDOM" __habitude_line= __habitude_cwd= __habitude_started=
typeset -g __habitude_private= __habitude_histfile=${HISTFILE-}

# Only this hook sees the line as it was typed, before hist_reduce_blanks takes its leading space.
__habitude_screen() {
    local line=${1%$'\n'}
    __habitude_private=
    if [[ $line == ' '* || ( -n ${HISTORY_IGNORE-} && $line == ${~HISTORY_IGNORE} ) ]]; then
        __habitude_private=1
    fi
    return 0
}

__habitude_note() {
    __habitude_line=$1 __habitude_cwd=$PWD __habitude_started=${EPOCHREALTIME/,/.}
    # zsh has no HISTFILE by default, so only taking it away asks for privacy.
    if [[ -n $__habitude_private || ${HISTFILE-} == /dev/null || ( -z ${HISTFILE-} && -n $__habitude_histfile ) ||
        ( -n ${HISTORY_IGNORE-} && $1 == ${~HISTORY_IGNORE} ) ]]; then
        __habitude_line=
    fi
    __habitude_histfile=${HISTFILE:-$__habitude_histfile}
}

__habitude_record() {
    local result=$?
    if [[ -n $__habitude_line ]]; then
        (print -rn -- "$__habitude_line" | HABITUDE_COMMAND hook --shell zsh --session "$__habitude_session" \
            --cwd "$__habitude_cwd" --status "$result" --started "$__habitude_started" >/dev/null 2>&1 &)
    fi
    __habitude_line=
}

# A hook that keeps a line out of the history may stop those after it, so this one goes first.
zshaddhistory_functions=(__habitude_screen ${zshaddhistory_functions:#__habitude_screen})
add-zsh-hook preexec __habitude_note
add-zsh-hook precmd __habitude_record
