package wire

// holdScript runs its arguments, then a shell. The trap lets it outlive a
// Ctrl+C, and the subshell a command that is missing or names a builtin.
const holdScript = `trap : INT QUIT; (exec "$@"); exec "${SHELL:-/bin/sh}" -i`

// Held returns the argv of a tab that runs a command and then stays open, with a shell.
func Held(argv []string) []string {
	return append([]string{"/bin/sh", "-c", holdScript, "roost"}, argv...)
}
