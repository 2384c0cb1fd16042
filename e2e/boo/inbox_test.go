package boo

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

const getInbox = `{"cmd":"agent_inbox"}`

func (s *scene) report(tab wire.ID, event, more string) roosttest.JSON {
	s.t.Helper()
	return s.OK(`{"cmd":"agent_event","tab_id":%q,"event":%q%s}`, tab, event, more)
}

func TestAgentEvents(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		tab := s.id(s.tab)
		s.OK(`{"cmd":"new_tab"}`)
		s.OK(getInbox).Expect(t, `{"attention":0,"items":[]}`)
		s.report(tab, "unheard-of", "").Expect(t, `{"state":null}`)

		for _, step := range []struct{ event, more, want string }{
			{"prompt", `,"session_id":"s1","cwd":"/srv"`, `"agent":"claude","state":"working","attention":false,"message":null,"tool":null`},
			{"tool", `,"tool":"Bash"`, `"state":"working","tool":"Bash"`},
			{"permission", `,"message":"May I?"`, `"state":"needs-input","attention":true,"message":"May I?"`},
			{"question", `,"message":"Which?"`, `"state":"needs-input","message":"Which?"`},
			{"unheard-of", ``, `"state":"needs-input","message":"Which?"`},
			{"working", `,"session_id":"","cwd":""`, `"state":"working","message":null,"tool":"Bash","attention":false`},
			{"stop", ``, `"state":"done","attention":true,"message":null`},
			{"error", `,"message":"No credit"`, `"state":"error","attention":true,"message":"No credit"`},
			{"done", `,"message":"All good"`, `"state":"done","message":"All good"`},
		} {
			state := s.report(tab, step.event, step.more).At("state")
			s.OK(getInbox).Expect(t, `{"items":[{"tab_id":%q,"session_id":"s1","cwd":"/srv","updated_at":"*",%s}]}`, s.tab, step.want).
				Expect(t, `{"items":[{"state":%s}]}`, state)
		}
		s.report(tab, "working", `,"agent":"aider"`)
		s.OK(getInbox).Expect(t, `{"items":[{"agent":"aider","state":"working"}]}`)
		s.report(tab, "end", `,"agent":"aider"`).Expect(t, `{"state":null}`)
		s.OK(getInbox).Expect(t, `{"items":[]}`)

		s.OK(`{"cmd":"agent_event","tab_id":"999","pane_id":%q,"event":"working"}`, s.pane)
		s.OK(getInbox).Expect(t, `{"items":[{"tab_id":%q}]}`, s.ops.Active())
		roosttest.Must(s.ops, wire.TabClose, wire.TabParams{TabID: s.ops.Active()})
		s.OK(getInbox).Expect(t, `{"items":[]}`)

		s.Fails("missing event", `{"cmd":"agent_event","tab_id":%q}`, s.tab)
		s.Fails("tab not found", `{"cmd":"agent_event","event":"done"}`)
		s.Fails("tab not found", `{"cmd":"agent_event","tab_id":"999","event":"done"}`)
		s.Fails("tab not found", `{"cmd":"agent_event","pane_id":"999","event":"done"}`)
	})
}

func TestTheInboxPutsThoseThatNeedYouFirst(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		roosttest.Must(s.ops, wire.ProjectRename, wire.ProjectName{ProjectID: s.id(s.project), Name: "shop"})
		s.Do(`{"cmd":"agent_jump"}`).Expect(t, `{"ok":false}`)
		asking, done, failed, working := s.recorder().ID, s.recorder().ID, s.recorder().ID, s.recorder().ID
		s.report(asking, "needs-input", `,"message":"May I?\nReally?","cwd":"/src/shop"`)
		s.report(done, "done", `,"cwd":"/src/api"`)
		s.report(failed, "error", "")
		s.report(working, "working", "")
		s.OK(getInbox).Expect(t, `{"attention":3,"items":[{"tab_id":%q},{"tab_id":%q},{"tab_id":%q},{"tab_id":%q}]}`, asking, failed, done, working)
		s.OK(`{"cmd":"get_state"}`).Expect(t, `{"agents":[
			{"tab_id":%q,"agent":"claude","label":"Claude Code — shop","state":"needs-input","summary":"*","updated_at":"*","preview":"*"},
			{"state":"error","preview":"-"},{"label":"Claude Code — api (shop)"}]}`, asking)

		s.OK(`{"cmd":"agent_jump","tab_id":%q}`, done)
		roosttest.Equal(t, "the active tab", s.ops.Active(), done)
		s.OK(`{"cmd":"agent_jump"}`)
		roosttest.Equal(t, "the active tab", s.ops.Active(), asking)
		s.report(done, "done", "")
		s.OK(getInbox).Expect(t, `{"attention":2,"items":[{"tab_id":%q,"attention":true},{"tab_id":%q},{"tab_id":%q,"attention":false},"*"]}`, asking, failed, done)
		s.Do(`{"cmd":"agent_jump","tab_id":"999"}`).Expect(t, `{"ok":false}`)
	})
}

func TestAnsweringAnAgent(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		respond := `"cmd":"agent_respond","token":"` + s.variable(s.id(s.tab), "BOO_TOKEN") + `"`
		tab := s.recorder().ID
		to := respond + `,"tab_id":"` + tab.String() + `"`
		s.Fails("missing tab_id", `{%s,"response":"approve"}`, respond)
		s.Fails("response must be approve or deny", `{%s,"response":"maybe"}`, to)
		s.Fails("response must be approve or deny", `{%s,"other":1}`, to)
		s.Fails("the agent is not waiting for an answer", `{%s,"response":"approve"}`, to)
		s.Fails("no agent runs in that tab", `{%s,"text":"hello"}`, to)

		s.report(tab, "needs-input", `,"agent":"aider","message":"Apply edits?"`)
		read := s.OK(getInbox).At("items.0.updated_at")
		s.Fails("text is empty", `{%s,"text":""}`, to)
		s.Fails("the agent is waiting for approve or deny, not a message", `{%s,"text":"hello"}`, to)
		s.Fails("agent_respond on this target needs the BOO_TOKEN of a Boo terminal", `{"cmd":"agent_respond","tab_id":%q,"response":"approve"}`, tab)
		s.report(tab, "needs-input", `,"agent":"aider","message":"Delete everything?"`)
		s.Fails("the agent asked something new, look again", `{%s,"response":"approve","updated_at":%s}`, to, read)

		s.OK(`{%s,"response":"approve","updated_at":%s}`, to, s.OK(getInbox).At("items.0.updated_at"))
		s.received(tab, "\r")
		s.OK(getInbox).Expect(t, `{"attention":0,"items":[{"state":"working"}]}`)
		s.Fails("the agent is not waiting for an answer", `{%s,"response":"deny"}`, to)

		s.report(tab, "needs-input", `,"agent":"aider"`)
		s.OK(`{%s,"response":"deny"}`, to)
		s.received(tab, "\x1b")
		s.OK(getInbox).Expect(t, `{"attention":0,"items":[{"state":"done","message":"Denied from remote control"}]}`)

		s.OK(`{%s,"text":"go on"}`, to)
		s.received(tab, "\x1b[200~go on\x1b[201~\r")
		s.OK(getInbox).Expect(t, `{"items":[{"state":"working"}]}`)
	})
}
