package adapter

import (
	"cmp"

	"roost/internal/agent"
)

func opencode(event string, p payload) *agent.Report {
	switch event {
	case "permissionasked":
		if p.text("permission") == "" {
			return ask("permission_asked", "Needs permission to continue")
		}
		return ask("permission_asked", "Needs permission: `"+p.text("permission")+"`")
	case "questionasked":
		first := append(field[[]question](p, "questions"), question{})[0]
		return ask("question_asked", cmp.Or(first.Header, first.Question, "Has a question"))
	case "permissionreplied":
		if p.text("reply") == "reject" && !p.ofChildSession() {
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
func (p payload) ofChildSession() bool {
	own := p.text("sessionID")
	return own != "" && own != p.sessionID(agent.SourceOpenCode)
}

func opencodeTurn(event string, p payload) *agent.Report {
	switch event {
	case "sessioncreated":
		info := field[struct {
			ParentID, Agent, Version string
			Model                    struct{ ID string }
		}](p, "info")
		if p.text("parentID") == "" && info.ParentID == "" {
			return start("session_created", metadata{"model": info.Model.ID, "agent": info.Agent, "version": info.Version})
		}
	case "chatmessage":
		return quiet(agent.Working, "chat_message")
	case "sessionstatus":
		if field[struct{ Type string }](p, "status").Type == "busy" {
			return quiet(agent.Working, "session_status")
		}
	case "sessionidle":
		return doneOnce("session_idle")
	case "sessionerror":
		fault := field[struct {
			Name string
			Data struct{ Message string }
		}](p, "error")
		if fault.Name == "MessageAbortedError" {
			return quiet(agent.Finished, "message_aborted")
		}
		return failure(fault.Name, fault.Data.Message)
	}
	return nil
}
