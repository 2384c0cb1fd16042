package wire

import "slices"

// holdScript runs its arguments. The trap lets it outlive a Ctrl+C, and the
// subshell a command that is missing or names a builtin.
const holdScript = `trap : INT QUIT; (exec "$@"); `

// Held returns the argv of a tab that runs a command and then stays open, with a shell.
func Held(command []string) []string { return HeldBy(`exec "${SHELL:-/bin/sh}" -i`, command) }

// HeldBy is [Held] with the line of sh that starts the shell.
func HeldBy(line string, command []string) []string {
	return append([]string{"/bin/sh", "-c", holdScript + line, "roost"}, command...)
}

// HeldCommand undoes [Held].
func HeldCommand(argv []string) (command []string, held bool) {
	wrapper := Held(nil)
	if len(argv) <= len(wrapper) || !slices.Equal(argv[:len(wrapper)], wrapper) {
		return nil, false
	}
	return argv[len(wrapper):], true
}
