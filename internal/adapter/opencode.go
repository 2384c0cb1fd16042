package adapter

import (
	"cmp"

	"roost/internal/agent"
)

func opencode(event string, p *payload) *agent.Report {
	p.SessionID = cmp.Or(p.SessionID, p.CamelSessionID)
	switch event {
	case "permissionasked":
		if p.Permission == "" {
			return ask("permission_asked", "Needs permission to continue")
		}
		return ask("permission_asked", "Needs permission: `"+p.Permission+"`")
	case "questionasked":
		first := append(decoded[[]question](p.Questions), question{})[0]
		return ask("question_asked", cmp.Or(first.Header, first.Question, "Has a question"))
	case "permissionreplied":
		if p.Reply == "reject" && !p.ofChildSession() {
			return quiet(agent.Finished, "permission_replied") // or the idle that follows would raise a banner
		}
		return step("permission_replied")
	case "questionreplied":
		return step("question_replied")
	case "dispose":
		return end()
	}
	if p.ofChildSession() {
		return nil // a subagent's turn is not the tab's, though its dialogs are
	}
	return opencodeTurn(event, p)
}

type question struct{ Header, Question string }

// ofChildSession compares the event's own session with the root that the plugin adds.
func (p *payload) ofChildSession() bool {
	return p.CamelSessionID != "" && p.CamelSessionID != p.SessionID
}

func opencodeTurn(event string, p *payload) *agent.Report {
	switch event {
	case "sessioncreated":
		info := decoded[struct {
			ParentID, Agent, Version string
			Model                    struct{ ID string }
		}](p.Info)
		if p.ParentID == "" && info.ParentID == "" {
			return start("session_created", metadata{"model": info.Model.ID, "agent": info.Agent, "version": info.Version})
		}
	case "chatmessage":
		return quiet(agent.Working, "chat_message")
	case "sessionstatus":
		if decoded[struct{ Type string }](p.Status).Type == "busy" {
			return quiet(agent.Working, "session_status")
		}
	case "sessionidle":
		return doneOnce("session_idle")
	case "sessionerror":
		fault := decoded[struct {
			Name string
			Data struct{ Message string }
		}](p.Error)
		if fault.Name == "MessageAbortedError" {
			return quiet(agent.Finished, "message_aborted")
		}
		return failure(fault.Name, fault.Data.Message)
	}
	return nil
}
