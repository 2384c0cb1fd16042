package known

import (
	"path/filepath"
	"strings"

	"roost/internal/sys"
)

// BareShell reports whether a foreground job is only a shell that runs what is typed.
func BareShell(job []sys.Process) bool {
	if len(job) != 1 || len(job[0].Args) == 0 {
		return len(job) == 0
	}
	args := job[0].Args
	if !among("sh ash dash bash zsh fish ksh mksh csh tcsh nu elvish xonsh pwsh", strings.TrimPrefix(filepath.Base(args[0]), "-")) {
		return false
	}
	for i, arg := range args[1:] {
		if !strings.HasPrefix(arg, "-") && !among("--rcfile --init-file --init-command -o", args[i]) {
			return false // it runs a script
		}
	}
	return true
}
