# Roost's fish integration: OSC 133 marks, OSC 7, the title and ssh.
# It can be sourced more than once.

status is-interactive; and set -q ROOST_TAB_ID; or exit 0

function __roost_wants
    not string match -q -- "*,no-$argv[1],*" ",$ROOST_SHELL_FEATURES,"
end

# From version 4 on, fish sends the marks and the directory itself.
if string match -q '3.*' $version
    function __roost_mark
        __roost_wants marks; and printf '\e]133;%s\a' $argv[1]
    end

    function __roost_prompt --on-event fish_prompt
        __roost_wants cwd; and printf '\e]7;file://%s%s\a' "$hostname" (string escape --style=url -- $PWD)
        __roost_mark 'A;redraw=1'
    end

    function __roost_preexec --on-event fish_preexec
        __roost_mark "C;cmdline_url="(string escape --style=url -- "$argv[1]")
    end

    function __roost_postexec --on-event fish_postexec
        __roost_mark "D;$status"
    end
end

# fish sends the title itself. A fish_title of the user's own stays.
if __roost_wants title
    switch (functions --details fish_title)
        case "$__fish_data_dir/*" 'embedded:*' n/a
            function fish_title
                set -l text "$argv[1]"
                test -n "$text"; or set text (string replace -r -- '(?s)^.*/(?=.)' '' $PWD)
                string split -- \n $text | string join ' ' | string replace -ra '\p{Cc}' '' | string sub -l 256
            end
    end
end

if __roost_wants ssh-env; and not functions -q ssh; and command -q ssh
    function ssh --wraps ssh
        command ssh -o 'SendEnv COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION' $argv
    end
end
