package adapter

import (
	"cmp"
	"net/netip"
	"strings"

	"roost/internal/agent"
)

func grok(event string, p *payload) *agent.Report {
	if p.CamelEvent == nil {
		return nil
	}
	p.SessionID = cmp.Or(p.SessionID, p.CamelSessionID)
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.Source, p.startFacts())
	case "notification":
		if report = notice(p.CamelNotice, p, "Grok needs input"); p.CamelNotice == "agent_error" {
			report = &agent.Report{Action: agent.Preserve, Detail: p.CamelNotice} // StopFailure follows
		}
	case "stop":
		report = grokStop(p)
	case "stopcancelled":
		report = quiet(agent.Finished, "stop_cancelled")
	case "stopfailure":
		report = failure(p.Error.text(), p.CamelErrorDetails)
	}
	if report != nil && isLoopbackURL(p.Remote) {
		if report.Metadata == nil {
			report.Metadata = metadata{}
		}
		report.Metadata["gx.remote"] = p.Remote
	}
	return report
}

func grokStop(p *payload) *agent.Report {
	switch {
	case p.Reason != "" && p.Reason != "end_turn":
		return &agent.Report{Action: agent.Preserve, Detail: "stop:" + p.Reason}
	case p.Continued:
		return quiet(agent.Working, "stop:continued")
	}
	return stop(p.CamelTasks, p.CamelCrons)
}

func isLoopbackURL(url string) bool {
	rest, isHTTP := strings.CutPrefix(url, "http://")
	if port, named := strings.CutPrefix(rest, "localhost:"); named {
		rest = "127.0.0.1:" + port
	}
	address, err := netip.ParseAddrPort(rest)
	return isHTTP && err == nil && address.Addr().IsLoopback() && address.Addr().Zone() == ""
}
