# habitude records each command in the background, once it has ended.
# In ~/.config/fish/config.fish: habitude init fish | source

set -g __habitude_session fish-$fish_pid-(random)

function __habitude_note --on-event fish_preexec
    set -g __habitude_cwd $PWD
    set -g __habitude_started (date +%s)
end

function __habitude_record --on-event fish_postexec
    set -l result $status
    if set -q __habitude_started; and test -z "$fish_private_mode"
        printf %s $argv[1] | HABITUDE_COMMAND hook --shell fish --session $__habitude_session \
            --cwd $__habitude_cwd --status $result --started $__habitude_started >/dev/null 2>&1 &
        disown 2>/dev/null
    end
end
