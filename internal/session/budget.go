package session

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/vt"
	"roost/internal/watch"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// spendSettle gathers the lines that one reply adds to a transcript.
	spendSettle = 20 * time.Millisecond
	// interruptPause is longer than the time within which a second Esc means "rewind".
	interruptPause, maxInterruptPause = time.Second, 30 * time.Second
)

// budgets is the session's attention to them. It is under the session's lock.
type budgets struct {
	// watch is nil until a tab has a budget.
	watch        *watch.Folders
	interrupting map[wire.ID]bool
}

func init() { handle(wire.AgentSetBudget, (*Session).setBudget, 0) }

// checkBudget refuses a budget that could not be kept. The agent and the model are "" for the defaults.
func (s *Session) checkBudget(agentName, model string, b wire.Budget) error {
	switch {
	case b == wire.Budget{}:
		return nil
	case b.USD < 0 || b.Tokens < 0:
		return wire.Errorf(wire.InvalidParam, "a budget cannot be negative")
	case cmp.Or(agentName, agent.SourceClaude) != agent.SourceClaude:
		return wire.Errorf(wire.NotSupported, "the cost of %.40s cannot be read, so it can have no budget; that of Claude Code can", agent.DisplayName(agentName))
	}
	prices, err := s.prices()
	if err != nil {
		return err
	}
	if _, priced := prices.Lookup(model); !priced && model != "" && b.USD > 0 {
		return wire.Errorf(wire.NotSupported, "the model %.80q has no price, so it can have no budget in dollars; add it to %s", model, price.File(s.paths))
	}
	return nil
}

func (s *Session) setBudget(c *call, p wire.BudgetParams) (wire.Empty, error) {
	_, record := s.agentOf(p.TabID)
	if record.Budget.Limited() && c != nil {
		if who := s.actorOf(c); who.orchestrator || who.agent && who.tab == p.TabID {
			return wire.Empty{}, wire.Errorf(wire.Forbidden, "only a person can change this budget")
		}
	}
	if err := s.checkBudget(record.Process.Source, "", p.Budget); err != nil {
		return wire.Empty{}, err
	}
	return wire.Empty{}, s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		if p.Budget != (wire.Budget{}) {
			if reason := unreadable(&tab.Agent); reason != "" {
				return wire.Errorf(wire.NotSupported, "%s", reason)
			}
			if err := tx.watchBudgets(); err != nil {
				return fmt.Errorf("cannot follow transcripts: %w", err)
			}
		}
		tx.join(tab, agent.Allowance(p.Budget))
		return nil
	})
}

// unreadable says why the cost of an agent that has had a turn cannot be read, if so.
func unreadable(r *agent.Record) string {
	switch p := r.Process; {
	case !p.Named || r.Lifecycle != agent.Finished:
		return ""
	case p.Source != agent.SourceClaude:
		return "the cost of " + agent.DisplayName(p.Source) + " cannot be read"
	case !p.Hooked:
		return "the cost of this Claude Code cannot be read, as it runs without Roost's hooks"
	}
	return ""
}

// watchBudgets needs the session's lock.
func (s *Session) watchBudgets() (err error) {
	if s.budgets.watch == nil {
		if s.budgets.watch, err = watch.New(spendSettle, nil); err != nil {
			return err
		}
		s.budgets.interrupting = map[wire.ID]bool{}
		go s.keepBudgets(s.budgets.watch)
	}
	s.budgets.watch.Poke()
	return nil
}

// followBudget does what a sign calls for, given the budget as it was before.
func (tx *tx) followBudget(tab *workspace.Tab, before agent.Budget) {
	b := &tab.Agent.Budget
	if b.Limit() != before.Limit() || len(b.Transcripts) != len(before.Transcripts) || b.Over() != before.Over() {
		tx.mustSave, tx.byProgram = true, true
	}
	if b.Over() && !before.Over() {
		tx.emit(wire.BudgetCrossed.Event(wire.BudgetCrossing{TabID: tab.ID, Message: b.Crossed.Message}))
	}
	if before.Over() && !before.Overrunning() && b.Overrunning() && time.Since(tx.live[tab.ID].LastKey()) < deliberateWithin {
		tx.join(tab, agent.Renewal{})
	} else if reason := unreadable(&tab.Agent); reason != "" && b.Limited() && !b.Over() {
		tx.join(tab, agent.Overspent{Message: "The budget cannot be kept: " + reason})
	}
	tx.resumeBudget(tab)
}

// resumeBudget has a tab's budget checked and enforced. It needs the session's lock.
func (s *Session) resumeBudget(tab *workspace.Tab) {
	if !tab.Agent.Budget.Limited() {
		return
	}
	if err := s.watchBudgets(); err != nil {
		slog.Error("cannot keep a budget", "tab", tab.ID, "error", err)
	} else if tab.Agent.Budget.Overrunning() && !s.budgets.interrupting[tab.ID] {
		s.budgets.interrupting[tab.ID] = true
		go s.interrupt(tab.ID)
	}
}

// interrupt presses keys until the tab's agent has stopped.
func (s *Session) interrupt(id wire.ID) {
	for pause, again := interruptPause, false; s.pressInterrupt(id, again); again = true {
		time.Sleep(pause)
		pause = min(pause+pause/2, maxInterruptPause)
	}
}

func (s *Session) pressInterrupt(id wire.ID, again bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	tab, live := s.ws.Tabs[id], s.live[id]
	if tab == nil || s.stopping || !tab.Agent.Budget.Overrunning() {
		delete(s.budgets.interrupting, id)
		return false
	}
	keys := []vt.Key{{Code: vt.KeyEscape}}
	if again && tab.Agent.Process.Source == agent.SourceClaude {
		// Esc leaves subagents in the background. This chord, said twice, stops them.
		x, k := vt.Key{Code: 'x', Mods: vt.Ctrl}, vt.Key{Code: 'k', Mods: vt.Ctrl}
		keys = []vt.Key{x, k, x, k, keys[0]}
	}
	var typed []byte
	_ = live.Read(func(screen *vt.Terminal) { // if it is closing, the next turn ends
		for _, key := range keys {
			typed = screen.AppendKey(typed, key)
		}
	})
	_ = live.WriteUnasked(typed)
	return true
}

// keepBudgets reads the transcripts of the tabs that have one, whenever those change.
func (s *Session) keepBudgets(changes *watch.Folders) {
	following, prices := map[string]*transcript.Conversation{}, price.BuiltIn()
	for range changes.Changed {
		if latest, err := s.prices(); err == nil { // a file that is being edited stops nobody
			prices = latest
		}
		followed := following
		following = map[string]*transcript.Conversation{}
		var folders []string
		for id, budget := range s.tabBudgets() {
			var spent price.Sum
			var failure error
			for _, path := range budget.Transcripts {
				c := cmp.Or(following[path], followed[path], transcript.Open(path))
				following[path], failure = c, cmp.Or(failure, c.Refresh())
				spent.Merge(c.Bill(prices).Total)
				folders = append(folders, c.Folders()...)
			}
			if crossed := s.judge(budget, spent, failure); crossed.Message != "" && crossed != budget.Crossed {
				s.cross(id, budget, crossed)
			}
		}
		if err := changes.Set(folders); err != nil {
			slog.Error("cannot follow a transcript, so its budget is checked only when its agent reports", "error", err)
		}
	}
}

func (s *Session) tabBudgets() map[wire.ID]agent.Budget {
	s.mu.Lock()
	defer s.mu.Unlock()
	limited := map[wire.ID]agent.Budget{}
	for id, tab := range s.ws.Tabs {
		if tab.Agent.Budget.Limited() {
			limited[id] = tab.Agent.Budget
		}
	}
	return limited
}

// judge leaves the message empty for an agent that is within its budget.
func (s *Session) judge(b agent.Budget, spent price.Sum, failure error) agent.Overspent {
	const advice = ". Type it a prompt to allow as much again"
	crossed := agent.Overspent{Spent: agent.Amount{USD: spent.USD, Tokens: spent.Total()}}
	switch limit := b.Limit(); {
	case limit.USD > 0 && spent.USD > limit.USD:
		crossed.Message = "Over budget: " + price.Dollars(spent.USD) + " of " + price.Dollars(limit.USD) + advice
	case limit.Tokens > 0 && spent.Total() > limit.Tokens:
		crossed.Message = fmt.Sprintf("Over budget: %d of %d tokens%s", spent.Total(), limit.Tokens, advice)
	case limit.USD > 0 && len(spent.Unpriced) > 0:
		crossed.Message = fmt.Sprintf("The budget cannot be kept: %.200s has no price in %s", strings.Join(spent.Unpriced, ", "), price.File(s.paths))
	case failure != nil:
		crossed.Message = fmt.Sprint("The budget cannot be kept: ", failure)
	}
	return crossed
}

func (s *Session) cross(id wire.ID, judged agent.Budget, crossed agent.Overspent) {
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error { // it may have closed
		if tab.Agent.Budget.Limit() == judged.Limit() {
			tx.join(tab, crossed)
		}
		return nil
	})
}
