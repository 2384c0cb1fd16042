# Roost starts bash with this file in place of ~/.bashrc.

if [[ -r ~/.bashrc ]]; then builtin source ~/.bashrc; fi

# Asked here because bash hides the DEBUG trap from a sourced file.
__roost_debug_trap=$(builtin trap -p DEBUG)
builtin source "${BASH_SOURCE[0]%/*}/../roost.bash"
