# habitude records each command in the background, once it has ended.
# In ~/.config/fish/config.fish: habitude init fish | source

set -g __habitude_session fish-$fish_pid-(random)

function __habitude_note --on-event fish_preexec
    set -e __habitude_started
    test -n "$fish_private_mode"; and return
    set -q fish_history; and test -z "$fish_history"; and return
    functions -q fish_should_add_to_history; and not fish_should_add_to_history $argv[1]; and return
    set -g __habitude_cwd $PWD
    set -g __habitude_started (date +%s)
end

function __habitude_record --on-event fish_postexec
    set -l result $status
    if set -q __habitude_started
        # sh puts it in the background, since a job of fish's own would replace $last_pid.
        printf %s $argv[1] | /bin/sh -c 'exec 3<&0; trap "" HUP; "$@" <&3 3<&- >/dev/null 2>&1 &' sh \
            HABITUDE_COMMAND hook --shell fish --session $__habitude_session \
            --cwd $__habitude_cwd --status $result --started $__habitude_started
    end
end
