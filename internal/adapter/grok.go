package adapter

import (
	"net/netip"
	"strings"

	"roost/internal/agent"
)

func grok(event string, p payload) *agent.Report {
	if p["hookEventName"] == nil {
		return nil
	}
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.text("source"), p.startFacts())
	case "notification":
		kind := p.text("notificationType")
		report = notice(kind, p, "Grok needs input")
		if kind == "agent_error" {
			report = &agent.Report{Action: agent.Preserve, Detail: kind} // StopFailure follows
		}
	case "stop":
		report = grokStop(p)
	case "stopcancelled":
		report = quiet(agent.Finished, "stop_cancelled")
	case "stopfailure":
		report = failure(p.text("error"), p.text("errorDetails"))
	}
	if report != nil && isLoopbackURL(p.text("gxRemote")) {
		if report.Metadata == nil {
			report.Metadata = metadata{}
		}
		report.Metadata["gx.remote"] = p.text("gxRemote")
	}
	return report
}

func grokStop(p payload) *agent.Report {
	switch reason := p.text("reason"); {
	case reason != "" && reason != "end_turn":
		return &agent.Report{Action: agent.Preserve, Detail: "stop:" + reason}
	case field[bool](p, "stopHookActive"):
		return quiet(agent.Working, "stop:continued")
	}
	return stop(field[list](p, "backgroundTasks"), field[list](p, "sessionCrons"))
}

func isLoopbackURL(url string) bool {
	rest, isHTTP := strings.CutPrefix(url, "http://")
	if port, named := strings.CutPrefix(rest, "localhost:"); named {
		rest = "127.0.0.1:" + port
	}
	address, err := netip.ParseAddrPort(rest)
	return isHTTP && err == nil && address.Addr().IsLoopback() && address.Addr().Zone() == ""
}
