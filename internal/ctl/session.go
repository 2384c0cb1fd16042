package ctl

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/config"
	"roost/internal/launch"
	"roost/internal/wire"
)

const stopPollInterval = 5 * time.Millisecond

func (a *app) session() *cobra.Command {
	return a.family("session", "Start, stop, upgrade and inspect the session that holds the tabs", verbs{
		"start":   a.sessionVerb("start", "Start the session, unless it is running", a.startSession),
		"stop":    a.sessionVerb("stop", "Save the layout, end every tab's program and stop the session", a.stopSession),
		"status":  a.sessionVerb("status", "Describe the session; exit 3 if none is running", a.sessionStatus),
		"upgrade": a.sessionVerb("upgrade", "Move the session to the binary now on disk; every tab keeps running", a.upgradeSession),
	})
}

// sessionVerb always means the local session, whatever the flags and the environment say.
func (a *app) sessionVerb(name, summary string, run func(*server, config.Paths) error) func() *cobra.Command {
	return func() *cobra.Command {
		return a.verb(name, summary, func(*cobra.Command, []string) error {
			s, paths, err := localSession()
			if err != nil {
				return err
			}
			return run(s, paths)
		})
	}
}

// sessionIdentity keeps the reply to session.identify, to print it as it came.
type sessionIdentity struct {
	wire.SessionIdentity
	raw json.RawMessage
}

// MarshalJSON implements [json.Marshaler].
func (i *sessionIdentity) MarshalJSON() ([]byte, error) { return i.raw, nil }

func identifySession(s *server) (*sessionIdentity, error) {
	raw, err := wire.SessionIdentify.CallRaw(s, wire.Empty{})
	if err != nil {
		return nil, err
	}
	identity, err := decode[wire.SessionIdentity](raw)
	return &sessionIdentity{identity, raw}, err
}

func (i *sessionIdentity) describe(out *plain, socket string) {
	out.line("socket=%s", socket)
	out.line("session_id=%s", i.SessionID)
	out.line("started_at=%s", i.StartedAt)
	out.line("app_version=%s", i.AppVersion)
	out.line("session_protocol=%d", i.SessionProtocol)
	if i.PersistError != "" {
		out.line("persist_error=%s", i.PersistError)
	}
	if i.UpgradeError != "" {
		out.line("upgrade_error=%s", i.UpgradeError)
	}
}

type startResult struct {
	Outcome  string           `json:"outcome"`
	Socket   string           `json:"socket"`
	Identity *sessionIdentity `json:"identity"`
	PID      *int             `json:"launcher_reported_pid"`
}

func (a *app) startSession(s *server, paths config.Paths) error {
	session, err := launch.Connect(paths)
	if err != nil {
		return err
	}
	s.client = session.Client
	identity, err := identifySession(s)
	if err != nil {
		return err
	}
	if session.Warning != "" {
		fmt.Fprintln(a.stderr, "roostctl: warning:", session.Warning)
	}
	if agent := os.Getenv("SSH_AUTH_SOCK"); session.Outcome == launch.AlreadyRunning && filepath.IsAbs(agent) {
		if _, err := wire.SessionSetSSHAgent.Call(s, wire.SetSSHAgentParams{Socket: agent}); err != nil {
			return err
		}
	}
	result := startResult{session.Outcome, s.socket, identity, when(session.PID != 0, session.PID)}
	return show(a, result, func(out *plain, r startResult) {
		out.line("%s", r.Outcome)
		r.Identity.describe(out, r.Socket)
	})
}

type statusResult struct {
	Socket   string           `json:"socket"`
	Identity *sessionIdentity `json:"identity"`
	Projects int              `json:"projects"`
	Tabs     int              `json:"tabs"`
}

func (a *app) sessionStatus(s *server, _ config.Paths) error {
	identity, err := identifySession(s)
	result := statusResult{Socket: s.socket, Identity: identity}
	if nothingListens(err) {
		return cmp.Or[error](show(a, result, describeStatus), notRunning(s))
	} else if err != nil {
		return err
	}
	list, err := wire.TabList.Call(s, wire.Empty{})
	if err != nil {
		return err
	}
	result.Projects = len(list.Projects)
	for _, project := range list.Projects {
		result.Tabs += len(project.Tabs)
	}
	return show(a, result, describeStatus)
}

func notRunning(s *server) error { return fail(codeNotRunning, "no session at %s", s.socket) }

func describeStatus(out *plain, r statusResult) {
	if r.Identity == nil {
		describeAbsence(out, r.Socket)
		return
	}
	out.line("running")
	r.Identity.describe(out, r.Socket)
	out.line("projects=%d", r.Projects)
	out.line("tabs=%d", r.Tabs)
}

func describeAbsence(out *plain, socket string) { out.line("not running (no session at %s)", socket) }

type stopResult struct {
	Socket    string           `json:"socket"`
	SessionID *string          `json:"session_id"`
	Reap      *wire.ReapReport `json:"reap"`
}

// stopSession asks until nothing listens: a session that is being upgraded, or
// stopped by somebody else, refuses or hangs up.
func (a *app) stopSession(s *server, _ config.Paths) error {
	result := stopResult{Socket: s.socket}
	patience := scaled(callPatience)
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(stopPollInterval) {
		err := result.askToStop(s)
		if nothingListens(err) || errors.Is(err, errReplaced) {
			return show(a, result, describeStop)
		}
		if err != nil && !errors.Is(err, wire.ErrConnection) && wire.CodeOf(err) != wire.ShuttingDown {
			return err
		}
		s.close()
	}
	return fail(codeConnection, "the session is still at %s after %s", s.socket, patience)
}

var errReplaced = errors.New("a new session has started since the stop")

func (r *stopResult) askToStop(s *server) error {
	identity, err := identifySession(s)
	switch {
	case err != nil:
		return err
	case r.Reap != nil && identity.SessionID != *r.SessionID:
		return errReplaced
	case r.Reap != nil:
		return nil
	}
	r.SessionID = &identity.SessionID
	reap, err := wire.SessionStop.Call(s, wire.Empty{})
	r.Reap = when(err == nil, reap)
	return err
}

func describeStop(out *plain, r stopResult) {
	if r.SessionID == nil {
		describeAbsence(out, r.Socket)
		return
	}
	out.line("stopped")
	out.line("session_id=%s", *r.SessionID)
	if r.Reap != nil {
		out.line("reaped=%v", r.Reap.Reaped)
		out.line("killed=%v", r.Reap.Killed)
		out.line("abandoned=%v", r.Reap.Abandoned)
	}
}
