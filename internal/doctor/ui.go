package doctor

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"roost/internal/version"
)

func (x *exam) ui() Section {
	return section("ui", "Roost UI", "ui", "ui.identify",
		check("ui.target", "Target", x.target()),
		check("ui.socket", "Socket", x.socket()),
		check("ui.identify", "Identify", x.identify()),
		check("ui.version", "Version", x.version()),
		check("ui.agent_model", "Agent state model", x.agentModel()))
}

func (x *exam) target() finding {
	if x.RouteError != nil {
		return Fail.because("%v", x.RouteError)
	}
	return OK.because("%s → %s", x.Route, x.Socket)
}

func (x *exam) socket() finding {
	info, err := os.Stat(x.Socket)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Fail.because("%s: missing; `roost` opens a window, and starts the session if need be", x.Socket)
	case err != nil:
		return Fail.because("%v", err)
	case info.Mode()&fs.ModeSocket == 0:
		return Fail.because("%s: not a socket", x.Socket)
	case x.Server == nil:
		return Skipped.because("no socket was chosen")
	case errors.Is(x.identifyError, syscall.ECONNREFUSED):
		return Fail.because("%s: stale, as nothing listens there; `roost` replaces it", x.Socket)
	case errors.Is(x.identifyError, fs.ErrPermission):
		return Fail.because("%s: permission denied", x.Socket)
	}
	return OK.because("%s is live", x.Socket)
}

func (x *exam) identify() finding {
	switch id := x.identity; {
	case x.identifyError != nil:
		return Fail.because("no answer: %v", x.identifyError)
	case id.SocketPath == x.Paths.Socket:
		return OK.because("the session answers (pid %d); palettes and screenshots need a window", id.PID)
	default:
		return OK.because("%s answers (pid %d)", id.AppLabel, id.PID)
	}
}

func (x *exam) version() finding {
	switch {
	case x.identifyError != nil:
		return Skipped.because("roostctl %s; nothing answered to compare it with", version.Number)
	case x.identity.UIVersion != version.Number:
		return Warn.because("roostctl is %s and Roost is %s; `roostctl session upgrade` keeps every tab", version.Number, x.identity.UIVersion)
	}
	return OK.because("both are %s", version.Number)
}

func (x *exam) agentModel() finding {
	if x.listError != nil {
		return x.noList()
	}
	for _, project := range x.list.Projects {
		if len(project.Tabs) == 0 {
			continue
		} else if !hasAxes(&project.Tabs[0]) {
			return Fail.because("its tabs have no agent state, so this Roost is too old for hooks")
		}
		return OK.because("tabs carry their agent state")
	}
	return Skipped.because("there is no tab to judge by")
}

func (*exam) noList() finding { return Skipped.because("unavailable, as no Roost listed its tabs") }
