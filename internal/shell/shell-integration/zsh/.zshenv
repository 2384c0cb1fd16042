# Roost starts zsh with ZDOTDIR pointing here. This puts the user's own back at
# once, so that zsh finds every later start-up file by itself.

if [[ -o interactive ]]; then
	# Due at the first prompt. Unlike a precmd hook, .zshrc cannot overwrite it.
	builtin sched +0 "builtin source ${(q)ZDOTDIR:h}/roost.zsh && __roost_precmd"
fi

if (( ${+ROOST_USER_ZDOTDIR} )); then
	ZDOTDIR=$ROOST_USER_ZDOTDIR
	builtin unset ROOST_USER_ZDOTDIR
else
	builtin unset ZDOTDIR
fi

if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then
	builtin source "${ZDOTDIR-$HOME}/.zshenv"
fi
