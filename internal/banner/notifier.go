package banner

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"unicode"
	"unicode/utf8"

	"roost/internal/shell"
	"roost/internal/wire"
)

// notifier is terminal-notifier, on macOS.
type notifier struct {
	program string
	// roostctl is the start of a shell command that reaches the session.
	roostctl string
	// terminalApp is the bundle id of the host terminal, if it is known.
	terminalApp string
}

func newNotifier(program, socket string) notifier {
	self, _ := os.Executable()
	roostctl, err := exec.LookPath(filepath.Join(filepath.Dir(self), "roostctl"))
	if err != nil {
		roostctl, _ = exec.LookPath("roostctl") // a click's command does not get our PATH
	}
	return notifier{program, shell.Escape(roostctl) + " --socket " + shell.Escape(socket), os.Getenv("__CFBundleIdentifier")}
}

func (n notifier) show(b Banner) error {
	if b.Body == "" { // the message is the part that must be there
		b.Title, b.Body = "Roost", cmp.Or(b.Title, "Notification")
	}
	args := []string{
		"-title", literal(b.Title), "-message", literal(b.Body), "-group", group(b.Tab),
		"-execute", n.roostctl + " tab focus --tab " + b.Tab.String() + " && " + n.roostctl + " rpc " + wire.AppActivate.Name,
	}
	if n.terminalApp != "" {
		args = append(args, "-activate", n.terminalApp)
	}
	return n.run(args...)
}

func (n notifier) withdraw(tab wire.ID) { _ = n.run("-remove", group(tab)) }

func (n notifier) run(args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return exec.CommandContext(ctx, n.program, args...).Run()
}

func group(tab wire.ID) string { return "roost-" + tab.String() }

// literal keeps text from being read as an option or a property list.
func literal(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); text == "" || unicode.IsLetter(first) {
		return text
	}
	return `\` + text
}
