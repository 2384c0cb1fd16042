package session

import (
	"strings"
	"sync"
	"time"

	"roost/internal/prompt"
	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	promptPoll        = 25 * time.Millisecond
	defaultPromptWait = 20 * time.Second
	promptRetryTime   = 2 * time.Second
	maxPromptBytes    = 4 << 20
)

// promptSlot admits one prompt at a time to a tab.
type promptSlot struct {
	sync.Mutex
	// unsent ran out of time at unsentAt. A caller that asks again at once carries on with it.
	unsent   *prompt.Delivery
	unsentAt time.Time
}

func (slot *promptSlot) delivery(text string) *prompt.Delivery {
	unsent := slot.unsent
	slot.unsent = nil
	if unsent != nil && unsent.Text == text && time.Since(slot.unsentAt) < promptRetryTime {
		return unsent
	}
	return prompt.NewDelivery(text, time.Now())
}

// promptTab is the one way in which anything but a person's keys prompts an agent.
func (s *Session) promptTab(_ *call, p wire.TabPromptParams) (wire.TabPromptResult, error) {
	return s.deliverPrompt(p, false)
}

// deliverPrompt types the text into a program that is no known agent, unless it is to paste it.
func (s *Session) deliverPrompt(p wire.TabPromptParams, paste bool) (result wire.TabPromptResult, err error) {
	if len(p.Text) > maxPromptBytes {
		return result, wire.Errorf(wire.TooLarge, "a prompt is at most 4 MiB")
	}
	end := time.Now().Add(defaultPromptWait)
	if p.WaitMS != nil {
		end = time.Now().Add(time.Duration(*p.WaitMS) * time.Millisecond)
	}
	tab, err := s.terminal(p.TabID)
	if err != nil {
		return result, err
	}
	for ; !tab.prompting.TryLock(); time.Sleep(promptPoll) {
		if time.Now().After(end) {
			return result, wire.Errorf(wire.NotReady, "another prompt is on its way")
		}
	}
	defer tab.prompting.Unlock()
	delivery := tab.prompting.delivery(p.Text)
	for delivery.Paste = paste; ; time.Sleep(promptPoll) {
		step, err := s.advancePrompt(tab, p, delivery, &result)
		switch {
		case err != nil || step.Last:
			return result, err
		case step.Refusal != "":
			return result, wire.Errorf(wire.Blocked, "%s", step.Refusal)
		case !delivery.Written() && time.Now().After(end):
			tab.prompting.unsent, tab.prompting.unsentAt = delivery, time.Now()
			return result, wire.Errorf(wire.NotReady, "%s", step.Wait)
		}
	}
}

// advancePrompt looks and writes with the tab's output, its record and its keys
// all held still, so no report of a dialog can come between the two.
func (s *Session) advancePrompt(tab *liveTab, p wire.TabPromptParams, delivery *prompt.Delivery, result *wire.TabPromptResult) (step prompt.Step, err error) {
	s.gate.RLock()
	defer s.gate.RUnlock()
	if _, err := s.terminal(p.TabID); err != nil {
		return step, err
	}
	agents, members := s.knownAgents(), sys.Members(tab.Foreground())
	foreground, _ := agents.First(members)
	tab.Still(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		stored := s.ws.Tabs[p.TabID]
		if s.stopping {
			err = errStopping
			return
		} else if stored == nil {
			err = noTab(p.TabID)
			return
		}
		record := &stored.Agent
		if p.AgentOnly && !agentListens(record, foreground, members) {
			err = wire.Errorf(wire.NotFound, "no agent is running in tab %s", p.TabID)
			return
		}
		if result.Agent = promptableAgent(record, foreground); result.Agent != "" && strings.TrimSpace(vt.Printable(p.Text)) == "" {
			err = wire.Errorf(wire.InvalidParam, "the prompt is empty")
			return
		}
		err = tab.Respond(func(screen *vt.Terminal, lastInput, now time.Time) []byte {
			step = delivery.Next(prompt.Tab{
				Terminal: screen, Record: record, Agent: result.Agent, LastInput: lastInput, Now: now,
				Launch: tab.launching(record, screen, agents, members),
			})
			return step.Write
		})
		if step.Starts {
			result.Revision, result.State = s.events.revision, record.Effective().State()
		}
	})
	return step, err
}
