# Roost's zsh integration: OSC 133 marks, OSC 7, the title, a prompt and ssh.
# It can be sourced more than once.

[[ -o interactive && -n ${ROOST_TAB_ID-} ]] || return 0

function __roost_wants { [[ ,${ROOST_SHELL_FEATURES-}, != *,no-$1,* ]]; }

# Not to standard output, which some themes capture while they start.
function __roost_send { builtin print -rn -- $'\e]'"$1"$'\a' >/dev/tty; }

function __roost_title {
	builtin local text=${1[1,256]//$'\n'/ }
	__roost_send "2;${text//[[:cntrl:]]/}"
}

function __roost_report_cwd {
	builtin setopt local_options extended_glob no_multibyte
	builtin local MATCH MBEGIN MEND
	__roost_send "7;file://$HOST${PWD//(#m)[^A-Za-z0-9\/._~-]/%${(l:2::0:)$(( [##16] #MATCH & 255 ))}}"
}

function __roost_precmd {
	builtin local exit_status=$? redraw=
	builtin emulate -L zsh
	__roost_wants cwd && __roost_report_cwd
	__roost_wants title && __roost_title "${${PWD:t}:-/}"
	if __roost_wants marks; then
		(( ${+__roost_ran} )) && __roost_send "133;D;$exit_status"
		[[ -o zle ]] && redraw=';redraw=1'
		__roost_send "133;A$redraw"
	fi
	builtin unset __roost_ran
}

function __roost_preexec {
	builtin emulate -L zsh
	builtin typeset -g __roost_ran=1
	__roost_wants title && __roost_title "${1:-$2}"
	if __roost_wants marks; then
		builtin local line=${${1:-$2}[1,1024]} backslash='\'
		line=${line//$backslash/$backslash$backslash} line=${line//;/${backslash}x3b} line=${line//$'\n'/${backslash}x0a}
		__roost_send "633;E;${line//[[:cntrl:]]/}"
		__roost_send '133;C'
	fi
	return 0
}

function {
	builtin emulate -L zsh
	builtin typeset -ga precmd_functions preexec_functions
	precmd_functions=(${precmd_functions:#__roost_precmd} __roost_precmd)
	preexec_functions=(${preexec_functions:#__roost_preexec} __roost_preexec)

	if __roost_wants prompt && [[ $PS1 == '%m%# ' ]]; then
		PS1='%~ %# '
	fi
	if __roost_wants ssh-env && ! builtin functions ssh >/dev/null && builtin whence -p ssh >/dev/null; then
		function ssh { command ssh -o 'SendEnv COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION' "$@"; }
	fi
}
