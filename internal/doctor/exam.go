package doctor

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"

	"roost/internal/config"
	"roost/internal/hooks"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// Subject is the Roost that any other verb would reach.
type Subject struct {
	Paths config.Paths
	// Route says how Socket was chosen. After RouteError, Socket is the default one.
	Route      string
	RouteError error
	Socket     string
	// Server is nil if the socket must not be dialled.
	Server wire.Caller
	// Tab is the one asked for, if any.
	Tab wire.ID
}

// exam has the facts that several checks share.
type exam struct {
	Subject
	inTab  bool
	ownTab wire.ID

	identity      wire.Identity
	identifyError error
	list          wire.TabListResult
	listError     error
	selected      wire.ID
	tab           *wire.Tab

	installer *hooks.Installer
	statuses  []hooks.Status
}

func newExam(subject Subject) *exam {
	x := &exam{Subject: subject, installer: hooks.New(subject.Paths, hooks.ByCLI), identifyError: subject.RouteError}
	x.statuses = x.installer.Status()
	x.inTab = os.Getenv("ROOST_TAB_ID") != "" || os.Getenv("ROOST_SHELL_INTEGRATION") != ""
	x.ownTab, _ = workspace.ParseID(os.Getenv("ROOST_TAB_ID")) // env.tab_id reports a bad one
	if x.Server != nil {
		x.identity, x.identifyError = wire.Identify.Call(x.Server, wire.IdentifyParams{})
	}
	if x.listError = x.identifyError; x.listError == nil {
		x.list, x.listError = wire.TabList.Call(x.Server, wire.Empty{})
	}
	x.selected = cmp.Or(x.Tab, x.ownTab, x.identity.ActiveTabID)
	x.tab = x.list.Tab(x.selected)
	return x
}

// insideTab skips a check of the environment that only a tab has.
func (x *exam) insideTab(look func() finding) finding {
	if !x.inTab {
		return Skipped.because("not running inside a Roost tab")
	}
	return look()
}

func (x *exam) environment() Section {
	return section("env", "Environment", "process", "env.tab_id",
		check("env.tab_id", "ROOST_TAB_ID", x.insideTab(func() finding {
			if x.ownTab <= 0 {
				return Fail.because("ROOST_TAB_ID is %.40q, which is not a tab id, so hooks report nothing", os.Getenv("ROOST_TAB_ID"))
			}
			return OK.because("ROOST_TAB_ID=%s", x.ownTab)
		})),
		observe("env.socket", "ROOST_SOCKET", fact("%s", cmp.Or(os.Getenv("ROOST_SOCKET"), "unset, so --socket, --target or auto-detect chooses"))))
}

// firstLine runs a program that only describes something.
func firstLine(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	line, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(line), err
}

// executable checks a variable that must hold the absolute path of a program.
func executable(variable string, otherwise Status) finding {
	path := os.Getenv(variable)
	if path == "" {
		return otherwise.because("%s is unset", variable)
	}
	if _, err := exec.LookPath(path); err != nil || path[0] != '/' {
		return otherwise.because("%s is %s, which is not the absolute path of a program", variable, path)
	}
	return OK.because("%s", path)
}
