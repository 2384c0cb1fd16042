package task

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"roost/internal/git"
	"roost/internal/wire"
)

const (
	maxNameLength, maxNamesakes = 40, 50
	branchPrefix                = "boo/"

	// Blocks of ports lie below those that the system hands out by itself.
	firstPort, lastPort, portsPerTask = 20000, 32000, 10
)

// Title is a task's name on one line, or for want of one the start of its prompt.
func Title(name, prompt string) string {
	oneLine := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	}
	return cmp.Or(oneLine(name), firstWords(oneLine(prompt)))
}

// firstWords fits a line into a name. It cuts inside a word only if half of the room would stay empty.
func firstWords(line string) string {
	head := fmt.Sprintf("%.*s", maxNameLength, line)
	if space := strings.LastIndexByte(head, ' '); head != line && line[len(head)] != ' ' && space > len(head)/2 {
		return strings.TrimRight(head[:space], ",;:")
	}
	return strings.TrimSpace(head)
}

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return cmp.Or(strings.TrimRight(joined[:min(len(joined), maxNameLength)], "-"), "task")
}

// claimName gives the task a folder and a branch that nothing else has.
func (b *Book) claimName(ctx context.Context, r *Record) error {
	parent := filepath.Join(b.root, filepath.Base(r.Repo))
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	parent, err := filepath.EvalSymlinks(parent) // as git will name it
	if err != nil {
		return err
	}
	for n := 1; n <= maxNamesakes; n++ {
		name := slug(r.Name)
		if n > 1 {
			name = fmt.Sprint(name, "-", n)
		}
		path, branch := filepath.Join(parent, name), branchPrefix+name
		_, reserved := b.Find(func(other Record) bool { return other.Path == path && (other.Live() || other.Removal.Whole) })
		// Making the folder settles it between two repositories of one name.
		if !reserved && git.In(r.Repo).Commit(ctx, "refs/heads/"+branch) == "" && os.Mkdir(path, 0o777) == nil {
			r.Path, r.Branch = path, branch
			return nil
		}
	}
	return wire.Errorf(wire.InvalidParam, "No free worktree name for %q.", slug(r.Name))
}

// choosePorts keeps a block that no other live task has, or finds one where nothing listens.
func choosePorts(had int, others []Record) (int, error) {
	taken := func(first int) bool {
		return slices.ContainsFunc(others, func(r Record) bool { return r.Live() && r.Port == first })
	}
	if had != 0 && !taken(had) {
		return had, nil
	}
	for first := firstPort; first < lastPort; first += portsPerTask {
		if !taken(first) && unused(first) {
			return first, nil
		}
	}
	return 0, wire.Errorf(wire.TooLarge, "no block of ten ports is free between %d and %d", firstPort, lastPort)
}

func unused(first int) bool {
	for port := first; port < first+portsPerTask; port++ {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if err != nil {
			return false
		}
		_ = listener.Close()
	}
	return true
}
