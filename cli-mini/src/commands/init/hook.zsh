# habitude records each command in the background, once it has ended.
# In ~/.zshrc: eval "$(habitude init zsh)"

zmodload zsh/datetime
autoload -Uz add-zsh-hook
typeset -g __habitude_session="zsh-$$-$RANDOM" __habitude_line= __habitude_cwd= __habitude_started=

__habitude_note() {
    __habitude_line=$1 __habitude_cwd=$PWD __habitude_started=${EPOCHREALTIME/,/.}
}

__habitude_record() {
    local result=$?
    if [[ -n $__habitude_line ]]; then
        (print -rn -- "$__habitude_line" | HABITUDE_COMMAND hook --shell zsh --session "$__habitude_session" \
            --cwd "$__habitude_cwd" --status "$result" --started "$__habitude_started" >/dev/null 2>&1 &)
    fi
    __habitude_line=
}

add-zsh-hook preexec __habitude_note
add-zsh-hook precmd __habitude_record
