package web_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
	"roost/internal/web/api"
	"roost/internal/wire"
)

// Starting Claude Code takes most of the time, so both devices use one, in a task.
func TestAnswerReviewAndMergeARealAgentsTask(t *testing.T) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	claude := agents.Claude(h, model)
	h.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	shop := repos.New(t, h.Dir+"/shop", "cart.js", "export function total(items) {\n  let sum = 0;\n  for (const item of items) sum += item.price;\n  return sum;\n}\n")
	trust, err := os.ReadFile(h.Path(".claude.json"))
	must(t, err)
	h.Write(".claude.json", strings.Replace(string(trust), h.Dir, shop.Dir, 1))
	model.On("Count quantities", agents.Reply{Command: "sed -i 's/item.price/item.price * item.quantity/' cart.js", Text: "The total now counts quantities."})
	model.On("Tidy up", agents.Reply{Command: "touch denied", Text: "Tidied."})
	model.On("Add a note", agents.Reply{Command: "echo '<b id=injected>' > '<i id=injected>.md'", Text: "Noted."})
	model.On("Do a lot", agents.Reply{Command: strings.Repeat("touch denied\n", 80)})
	model.On("Ask me", agents.Reply{Tool: "AskUserQuestion", Text: "As you say.", Input: `{"questions": [{"question": "Drop the table?",
		"header": "Table", "multiSelect": false, "options": [{"label": "Yes", "description": ""}, {"label": "Keep it", "description": "safer"}]}]}`})
	model.On("default to one", agents.Reply{Text: "I have read the review."})
	session := h.Start()
	s := serve(h)
	task := roosttest.Must(session, wire.TaskNew, wire.TaskNewParams{
		Name: "cart-quantities", Repo: shop.Dir, AgentLaunch: wire.AgentLaunch{Prompt: "Count quantities in the total"},
	})
	claude.WaitReady(session, task.TabID)

	small, large := s.browse(phone, "/agents"), s.browse(desktop, "/agents")
	for _, p := range []*page{small, large} {
		p.seesIn(".question", "item.quantity")
		p.seesIn(".count", "1")
		p.inspect("agents")
	}
	small.click("Approve")
	small.seesIn("article .prompt", "The total now counts quantities.")

	reply := func(text string) {
		small.seesIn("article .badge", "done")
		small.fill("Reply to", text)
		small.click("Send")
	}
	reply("Ask me")
	small.seesIn(".question .options", "2. Keep it")
	small.seesIn(".question", "Drop the table?")
	small.lacks("Approve")
	small.inspect("question")
	small.click("2. Keep it")
	small.seesIn("article .prompt", "As you say.")
	session.WaitText(task.TabID, "→ Keep it")

	reply("Do a lot")
	small.seesIn(".question", "shows only part of this")
	small.lacks("Approve")
	small.lacks("All its options")
	small.inspect("cut")
	small.click("Deny")
	small.seesIn("article .badge", "done")
	small.lacks("As you say.")

	for _, turn := range [][3]string{{"Tidy up", "touch denied", "Deny"}, {"Add a note", "injected", "1. Yes"}} {
		large.seesIn("article .badge", "done")
		large.fill("Reply to", turn[0])
		large.click("Send")
		large.seesIn(".question", turn[1])
		large.click("All its options")
		large.click(turn[2])
	}
	session.WaitText(task.TabID, "Noted.")
	if _, err := os.Stat(task.Path + "/denied"); err == nil {
		t.Fatal("the command that was denied has run")
	}

	for _, p := range []*page{small, large} {
		p.click("Terminal")
		p.seesIn(".rows", "Noted.")
		p.inspect("claude")
		p.click("Agents")
		p.click("cart-quantities")
		p.seesIn(".added", "item.price * item.quantity")
		p.sees("<i id=injected>.md")
		p.until(`!document.getElementById("injected")`)
	}
	small.click("Comment on line 3")
	small.has(".comment textarea:focus")
	small.press("Let quantity default to one.")
	small.click("Save comment")
	large.seesIn(".comment", "Let quantity default to one.")
	large.tabTo("Comment on line 1")
	large.press(kb.Enter)
	large.has(".comment textarea:focus")
	large.press("Second thoughts")
	large.press(kb.Enter, chromedp.ModifierCtrl)
	small.sees("Second thoughts")
	small.click("Delete")
	for _, p := range []*page{small, large} {
		p.sees("Send 1 comment")
		p.inspect("task")
	}
	small.click("Send 1 comment")
	session.WaitText(task.TabID, "I have read the review.")
	must(t, roosttest.Contains(strings.Join(session.Lines(task.TabID), "\n"), "cart.js:3"))
	large.lacks("default to one")

	large.click("Merge…")
	large.sees("Merge into main?")
	large.inspect("merge")
	large.press(kb.Enter)
	large.sees("Merged 1 commit into main")
	must(t, roosttest.Contains(shop.Git("show", "main:cart.js"), "item.quantity"))
}

func TestAnAgentWhoseDialogsAreNotReadIsApprovedFromAPhone(t *testing.T) {
	h := roosttest.NewHome(t)
	session := h.Start()
	tab := session.Open("sh", "-c", "read answer; echo it may; cat")
	session.Feed(tab, strings.Repeat("─", 70)+"\r\nEdit cart.js\r\n")
	roosttest.Must(session, wire.AgentEvent, wire.AgentEventParams{TabID: tab, Agent: "aider", Event: "needs-input", Message: "Apply the edits?"})
	p := serve(h).browse(phone, "/agents")
	p.seesIn(".question", "Edit cart.js")
	p.lacks(strings.Repeat("─", 21))
	p.inspect("unread")
	p.click("Approve")
	session.WaitText(tab, "it may")
	p.lacks("Approve")
}

func TestTypeInATerminal(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device) {
		h := roosttest.NewHome(t)
		session := h.Start()
		tab := roosttest.Must(session, wire.TabOpen, wire.TabOpenParams{Cols: 90, Rows: 20, Activate: new(false)}).Tab.ID
		roosttest.Must(session, wire.TabSetTitle, wire.TabSetTitleParams{TabID: tab, Title: "my shell"})
		active := session.Active()
		width := func() int { return roosttest.Must(session, wire.TabDump, wire.TabDumpParams{TabID: tab}).Cols }
		p := serve(h).browse(d, "/agents")
		p.click("my shell")
		p.seesIn(".rows", "$")
		p.do(chromedp.Click(chromedp.CSS(".rows div")))
		p.press("seq 100; echo $((6*7))Ax" + kb.Backspace + kb.ArrowLeft + "-" + kb.Enter)
		p.seesIn(".rows", "42-A")

		// A phone's keyboard and an input method insert text without pressing keys.
		_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: `printf '\e[31m%s\e[m|\n' 日本é; sleep 600`})
		must(t, err)
		p.click("Enter")
		p.seesIn(".rows", "日本é|")
		p.until(`[...document.querySelectorAll(".rows span")].some((s) => s.innerText === "本" && s.style.width === "2ch" && s.style.color === "rgb(224, 108, 117)")`)
		p.press("c", chromedp.ModifierCtrl)
		p.seesIn(".rows", "^C")
		_, err = call[bool](p, `(text) => {
			const clipboardData = new DataTransfer();
			clipboardData.setData("text/plain", text);
			return document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
		}`, "echo pasted$((1+1))")
		must(t, err)
		p.press(kb.Enter)
		p.seesIn(".rows", "pasted2")
		p.inspect("terminal")

		p.press(kb.PageUp, chromedp.ModifierShift)
		p.seesIn(".rows", "75")
		p.click("Latest")
		p.seesIn(".rows", "pasted2")
		roosttest.Equal(t, "width and active tab while it is watched", []any{width(), session.Active()}, []any{90, active})

		p.tabTo("Terminal input")
		p.press(`\`, chromedp.ModifierCtrl)
		p.press(kb.Enter)
		p.until(`getComputedStyle(document.querySelector(".terminal")).getPropertyValue("--cols") !== "90"`)
		p.until(`Math.abs(document.querySelector(".viewport").clientWidth - document.querySelector(".screen").clientWidth) < 10`)
		p.inspect("terminal-fitted")
		roosttest.Must(session, wire.TabClose, wire.TabParams{TabID: tab})
		p.sees("This tab has closed")
	})
}

func TestAPausedRunIsAnsweredFromTheInbox(t *testing.T) {
	h := roosttest.NewHome(t)
	s := serve(h)
	s.add(gate)
	p := s.browse(phone, "/agents")
	p.sees("Roost is not running")
	h.Start()
	p.sees("Nothing needs you")
	id := s.start(api.StartRequest{Workflow: "gate"})
	p.fill("Note", "not today")
	p.inspect("ask")
	p.click("reject")
	p.sees("Nothing needs you")
	roosttest.Eventually(t, func() error { return roosttest.Contains(string(s.settled(id).Output), "not today") })
}

func TestATerminalKeepsUpWithAFloodAndPassesTheMouseOn(t *testing.T) {
	h := roosttest.NewHome(t)
	session := h.Start()
	tab := session.Open("sh", "-c", `read go; seq -f '%070g' 200000; stty raw -echo; printf 'the end\033[?1000h\033[?1006h'; exec cat >/dev/null`)
	p := serve(h).browse(desktop, "/tabs/"+tab.String())
	p.has(".cursor")
	p.click("Enter")
	p.seesIn(".rows", "the end")
	session.Sent(tab)

	first := chromedp.CSS(".rows span")
	p.do(chromedp.Click(first), chromedp.Click(first))
	_, err := call[bool](p, `() => document.querySelector(".viewport").dispatchEvent(new WheelEvent("wheel", {deltaY: -50}))`)
	must(t, err)
	p.press(kb.ArrowUp + kb.Escape + kb.Tab)
	p.click("Ctrl")
	p.press("w")
	sent := ""
	roosttest.Eventually(t, func() error {
		sent += session.Sent(tab)
		return roosttest.Contains(sent, "\x17")
	})
	if !regexp.MustCompile(`^\x1b\[<0;3[56];1M\x1b\[<0;3[56];1m\x1b\[<64;1;1M\x1b\[A\x1b\t\x17$`).MatchString(sent) {
		t.Fatalf("the program got %q", sent)
	}
}
