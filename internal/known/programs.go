package known

import (
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/sys"
	"roost/internal/wire"
)

// The categories that the session goes by.
const (
	CategoryShell = "shell"
	CategoryAI    = "ai"
)

// categories lists programs by what they are for.
var categories = [][2]string{
	{CategoryShell, "sh bash zsh fish dash ksh tcsh csh nu elvish xonsh pwsh"},
	{"editor", "vi vim nvim nano emacs hx micro kak"},
	{"vcs", "git lazygit tig gh jj hg svn"},
	{"multiplexer", "tmux screen zellij"},
	{"monitor", "top htop btop"},
	{"network", "ssh mosh mosh-client curl wget nc"},
	{"container", "docker podman nerdctl kubectl"},
	{"database", "psql mysql sqlite3 redis-cli mongosh"},
	{"build", "make cmake ninja cargo go npm pnpm yarn gradle mvn"},
	{"runtime", "node deno bun python python3 ruby java"},
}

// Describe names the job that a process group is, and the remote session that it has opened, if any.
func (c Catalog) Describe(group []sys.Process) (job wire.Process, remote *wire.Remote) {
	if len(group) == 0 {
		return job, nil
	}
	// A held tab's sh only waits for its command.
	if _, held := wire.HeldCommand(group[0].Args); held && len(group) > 1 {
		group = group[1:]
	}
	if found, isAgent := c.First(group); isAgent {
		return wire.Process{PID: found.PID, Name: found.Source, Category: CategoryAI}, nil
	}
	job = wire.Process{PID: group[0].PID, Name: programName(group[0].Args)}
	for _, category := range categories {
		if slices.Contains(strings.Fields(category[1]), job.Name) {
			job.Category = category[0]
		}
	}
	for _, p := range group {
		// Programs such as git and rsync run ssh too, for no person's session.
		if remote = remoteOf(p.Args); remote != nil || !slices.Contains([]string{"sh", "bash", "sudo", "env", "sshpass", "autossh"}, filepath.Base(p.Args[0])) {
			break
		}
	}
	return job, remote
}

func programName(args []string) string {
	if script := withoutInterpreter(args); len(script) > 0 && !slices.Contains(args, "--rcfile") {
		args = script
	}
	return strings.TrimPrefix(filepath.Base(args[0]), "-")
}

// remoteOf reads a command line that opens a session elsewhere.
func remoteOf(args []string) *wire.Remote {
	const sshValued = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w"
	const containerValued = "-c -e -H -n -p -u -v -w -l -m -h --config --container --context --cpus --entrypoint --env --env-file --host --hostname " +
		"--kubeconfig --label --memory --mount --name --namespace --network --platform --publish --user --volume --workdir"
	switch tool := filepath.Base(args[0]); tool {
	case "ssh":
		if words := operands(args[1:], sshValued); len(words) > 0 {
			return &wire.Remote{Type: "ssh", Host: strings.TrimPrefix(words[0], "ssh://")}
		}
	case "mosh-client": // mosh passes its own arguments on as "-# host |"
		if len(args) > 1 && strings.HasPrefix(args[1], "-#") {
			own, _, _ := strings.Cut(strings.Join(args[1:], " ")[2:], "|")
			if words := operands(strings.Fields(own), "-p"); len(words) > 0 {
				return &wire.Remote{Type: "mosh", Host: words[0]}
			}
		}
	case "docker", "podman", "nerdctl", "kubectl", "oc", "lxc", "incus":
		words := operands(args[1:], containerValued)
		if len(words) > 0 && (words[0] == "compose" || words[0] == "container") {
			words = words[1:]
		}
		if len(words) > 1 && slices.Contains([]string{"exec", "attach", "run", "shell"}, words[0]) {
			return &wire.Remote{Type: "container", Target: words[1], Tool: tool}
		}
	}
	return nil
}

// operands drops the options from a command line. Those in valued take the next word, also at the end of a cluster.
func operands(args []string, valued string) (words []string) {
	takesValue := func(option string) bool { return slices.Contains(strings.Fields(valued), option) }
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		case strings.HasPrefix(arg, "--"):
			if takesValue(arg) {
				i++
			}
		case strings.IndexFunc(arg[1:], func(letter rune) bool { return takesValue("-" + string(letter)) }) == len(arg)-2:
			i++
		}
	}
	return words
}
