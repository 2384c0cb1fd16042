package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// rig is a real agent in a tab.
type rig struct {
	*desk
	agents.Agent
	model *agents.Model
	tab   wire.ID
}

// Starting an agent takes most of the time, so each goes through every stage in one tab.
func TestAnsweringRealAgents(t *testing.T) {
	for name, setup := range map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex, "opencode": agents.OpenCode} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, model := roosttest.NewHome(t), agents.NewModel(t)
			r := &rig{Agent: setup(h, model), model: model}
			h.Env = append(h.Env, "ROOST_AGENT_HOOKS_FORCE=1")
			h.Run("roostctl", "agent", "install", name)
			r.desk = newDesk(h)
			r.tab = r.Open(strings.Fields(r.Command)...)

			first := r.approvesOnce()
			r.refusesAStaleAnswerAndDenies(first)
			r.saysWhenACommandIsCut()
			if name != "codex" { // it asks questions only while it plans
				r.answersAQuestion()
			}
		})
	}
}

// ask has the agent make a call that opens a dialog with some text in it.
func (r *rig) ask(keyword string, reply agents.Reply, text string) wire.InboxItem {
	r.T.Helper()
	reply.Text = "Finished " + strings.ToUpper(keyword)
	r.model.On(keyword, reply)
	roosttest.Must(r.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: r.tab, Text: keyword, WaitMS: new(uint32(90_000))})
	return r.waitItem(r.tab, "a dialog with "+text, func(item wire.InboxItem) bool {
		return item.Dialog != nil && strings.Contains(strings.Join(strings.Fields(strings.Join(item.Dialog.Text, " ")), " "), text)
	})
}

func (r *rig) deny(item wire.InboxItem) {
	r.T.Helper()
	roosttest.Must(r.Conn, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Response: wire.Deny, UpdatedAt: &item.UpdatedAt})
	r.waitState(r.tab, wire.InboxDone)
}

// approvesOnce moves the dialog's own cursor to "always" first.
func (r *rig) approvesOnce() wire.InboxItem {
	command := "touch approved " + strings.TrimSpace(strings.Repeat("a_long_name ", 12))
	item := r.ask("first-job", agents.Reply{Command: command}, command)
	roosttest.Equal(r.T, "kind, cut and attention", []any{item.Dialog.Kind, item.Dialog.Cut, item.Attention}, []any{wire.DialogPermission, false, true})
	if text := strings.Join(item.Dialog.Text, "\n"); strings.Contains(text, "first-job") || len(item.Dialog.Options) < 3 {
		r.T.Fatalf("the dialog was read as %+v", item.Dialog)
	}
	refused(r.desk, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Text: "hello"}, wire.Blocked)
	key := map[bool]string{true: "right", false: "down"}[r.Source == "opencode"]
	roosttest.Must(r.Conn, wire.TabSend, wire.TabSendParams{TabID: r.tab, Key: key})
	r.boo.OK(`{"cmd":"agent_respond","tab_id":"%s","response":"approve","updated_at":%.3f,"token":%q}`, r.tab, item.UpdatedAt, r.token())
	r.WaitText(r.tab, "Finished FIRST-JOB")
	r.waitState(r.tab, wire.InboxDone)
	roosttest.Equal(r.T, "the approved command has run", r.exists("approved"), true)
	return item
}

// That it asks again for the same program shows that the first answer allowed only once.
func (r *rig) refusesAStaleAnswerAndDenies(earlier wire.InboxItem) {
	item := r.ask("second-job", agents.Reply{Command: "touch approved denied"}, "touch approved denied")
	refused(r.desk, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Response: wire.Approve, UpdatedAt: &earlier.UpdatedAt}, wire.Stale)
	refused(r.desk, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Option: 9}, wire.InvalidParam)
	r.deny(item)
	roosttest.Equal(r.T, "the denied command has run", r.exists("denied"), false)
	refused(r.desk, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Response: wire.Approve}, wire.Stale)
}

func (r *rig) saysWhenACommandIsCut() {
	var command strings.Builder
	for i := range 80 {
		fmt.Fprintf(&command, "touch line%d\n", i)
	}
	item := r.ask("long-job", agents.Reply{Command: command.String()}, "touch line")
	roosttest.Equal(r.T, "the dialog is cut", item.Dialog.Cut, true)
	r.deny(item)
}

func (r *rig) answersAQuestion() {
	tool := map[string]string{"claude": "AskUserQuestion", "opencode": "question"}[r.Source]
	item := r.ask("choose-job", agents.Reply{Tool: tool, Input: `{"questions": [{"question": "Drop the table?", "header": "Table", "multiSelect": false,
		"options": [{"label": "Yes", "description": ""}, {"label": "Keep it", "description": "safer"}]}]}`}, "Drop the table?")
	roosttest.Equal(r.T, "kind and options", []any{item.Dialog.Kind, item.Dialog.Options[:2]}, []any{wire.DialogQuestion, []string{"Yes", "Keep it safer"}})
	refused(r.desk, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Response: wire.Approve}, wire.InvalidParam)
	roosttest.Must(r.Conn, wire.AgentRespond, wire.RespondParams{TabID: r.tab, Option: 2, UpdatedAt: &item.UpdatedAt})
	r.WaitText(r.tab, "Finished CHOOSE-JOB")
	r.WaitText(r.tab, "Keep it")
}

func TestADenialThatNoDialogTookIsNoSuccess(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	tab := d.Open("sh", "-c", `printf '\033]7501;state=blocked:app=claude-code\a'; exec cat >/dev/null`)
	d.waitState(tab, wire.InboxNeedsInput)
	refused(d, wire.AgentRespond, wire.RespondParams{TabID: tab, Response: wire.Deny}, wire.NotReady)
	roosttest.Equal(t, "the keys", d.Sent(tab), "\x1b")
}
