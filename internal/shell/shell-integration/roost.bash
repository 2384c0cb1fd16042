# Roost's bash integration: OSC 133 marks, OSC 7, the title, a prompt and ssh.
# It can be sourced more than once. Marking a command's start takes bash 4.4.

[[ $- == *i* && -n ${ROOST_TAB_ID-} ]] || return 0

__roost_wants() { [[ ,${ROOST_SHELL_FEATURES-}, != *,no-$1,* ]]; }

# Sets the caller's $sequence to the one that makes $1 the title.
__roost_title() {
	local text=${1:0:256}
	text=${text//$'\n'/ }
	sequence=$'\e]2;'${text//[[:cntrl:]]/}$'\a'
}

__roost_encode_cwd() {
	local LC_ALL=C rest=$PWD plain byte
	__roost_cwd=$PWD __roost_url=
	while [[ -n $rest ]]; do
		plain=${rest%%[!A-Za-z0-9/._~-]*}
		rest=${rest:${#plain}}
		__roost_url+=$plain
		if [[ -n $rest ]]; then
			builtin printf -v byte %d "'${rest:0:1}"
			builtin printf -v byte %%%02X "$((byte & 255))"
			__roost_url+=$byte
			rest=${rest:1}
		fi
	done
}

# Without a DEBUG trap, the history is the only place to find the command. One
# that it left out goes unnamed, rather than as the command before.
__roost_name_command() {
	local entry sequence= pattern='^ *([0-9]+)[* ] (.*)'
	entry=$(HISTTIMEFORMAT='' builtin history 1)
	[[ -o history && $entry =~ $pattern ]] || return 0
	if ((BASH_REMATCH[1] != __roost_next_entry)); then
		[[ -z ${HISTIGNORE-} && ${HISTCONTROL-} != *ignorespace* && ${HISTCONTROL-} != *ignoreboth* ]] || return 0
	fi
	entry=${BASH_REMATCH[2]:0:1024}
	__roost_wants title && __roost_title "$entry"
	if __roost_wants marks; then
		entry=${entry//'\'/'\\'} entry=${entry//;/'\x3b'} entry=${entry//$'\n'/'\x0a'}
		sequence+=$'\e]633;E;'${entry//[[:cntrl:]]/}$'\a'
	fi
	builtin printf %s "$sequence"
}

# PS1 and PS0 get only references to our variables. So a directory's name is
# never evaluated, and a child shell that inherits them expands them to nothing.
__roost_extend_prompts() {
	builtin shopt -q promptvars || return 0
	local end='${__roost_prompt_end-}'
	local start='${__roost_names:+$(__roost_name_command)}${__roost_start[__roost_ran=1]-}'
	case ${PS1-} in
	*"$end"* | *\\) ;;
	*'$') PS1+='\[\]'$end ;; # or the two would make $$
	*) PS1=${PS1-}$end ;;
	esac
	[[ ${PS0-} == *"$start"* ]] || PS0=${PS0-}$start
}

__roost_prompt() {
	local status=$? now= end= redraw= sequence name=${PWD##*/}
	__roost_start=() __roost_names= __roost_prompt_end= __roost_next_entry=${HISTCMD-}
	if __roost_wants marks; then
		[[ -z ${__roost_ran-} ]] || now=$'\e]133;D;'$status$'\a'
		# Only a shell that marks a command's start can say when the redrawing stops.
		if [[ -o emacs || -o vi ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && builtin shopt -q promptvars; then
			redraw=';redraw=last'
		fi
		# No B mark: a redraw would repeat it, and pass for a return to the prompt.
		now+=$'\e]133;A'$redraw$'\a'
		__roost_start[1]=$'\e]133;C\a' __roost_names=1
	fi
	if __roost_wants cwd; then
		[[ $PWD == "${__roost_cwd-}" ]] || __roost_encode_cwd
		now=$'\e]7;file://'${HOSTNAME-}$__roost_url$'\a'$now
	fi
	if __roost_wants title; then
		__roost_title "${name:-/}"
		# Again after the prompt, since many a stock PS1 sets a title too.
		now+=$sequence end=$sequence
		__roost_names=1
	fi
	__roost_ran=
	if [[ -n $end && (-o emacs || -o vi) ]]; then
		__roost_prompt_end=$'\001'$end$'\002' # to readline, takes no room
	fi
	__roost_extend_prompts
	builtin printf %s "$now" >&2
	return "$status"
}

if __roost_wants prompt && [[ ${PS1-} == '\s-\v\$ ' ]]; then
	PS1='\w \$ '
fi

if __roost_wants ssh-env && ! builtin declare -F ssh >/dev/null && builtin type -P ssh >/dev/null; then
	function ssh { command ssh -o 'SendEnv COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION' "$@"; }
fi

if [[ ${PROMPT_COMMAND[*]-} != *__roost_prompt* ]]; then
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
		PROMPT_COMMAND=__roost_prompt$'\n'${PROMPT_COMMAND-}
		builtin export -n PROMPT_COMMAND # child shells lack our function
	elif [[ -n ${__roost_debug_trap-} ]]; then
		# Such traps take whatever follows their own hook for the user's command.
		PROMPT_COMMAND=(__roost_prompt ${PROMPT_COMMAND[@]+"${PROMPT_COMMAND[@]}"})
	else
		# Last, to see a rebuilt PS1. Element 0 stays free for plain assignments.
		PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]-}
		PROMPT_COMMAND+=(__roost_prompt)
	fi
fi
builtin unset __roost_debug_trap
