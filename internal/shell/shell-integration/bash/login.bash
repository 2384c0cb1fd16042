# Roost starts bash with this file where a login shell is the custom. It reads
# what a login shell would.

if [[ -r /etc/profile ]]; then builtin source /etc/profile; fi
if [[ -r ~/.bash_profile ]]; then builtin source ~/.bash_profile
elif [[ -r ~/.bash_login ]]; then builtin source ~/.bash_login
elif [[ -r ~/.profile ]]; then builtin source ~/.profile
fi

# Asked here because bash hides the DEBUG trap from a sourced file.
__roost_debug_trap=$(builtin trap -p DEBUG)
builtin source "${BASH_SOURCE[0]%/*}/../roost.bash"
