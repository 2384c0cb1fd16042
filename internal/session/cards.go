package session

import (
	"cmp"
	"slices"
	"strings"

	"roost/internal/vt"
	"roost/internal/wire"
)

// card is a request that waits for a person's leave.
type card struct {
	who    actor
	deed   deed
	op     string // as the caller named it
	reason string
	// unchanged reports whether the request still means that deed. It may name its target by what is nearest.
	unchanged func() bool
	perform   func(*call) error
	// seen has the updated_at of each tab that it is about, as the card was made.
	seen map[wire.ID]float64
}

// holdForPerson puts a card in the inbox, and returns what to tell the caller.
func (tx *tx) holdForPerson(c *card) error {
	pending := func(id wire.ID) error {
		refusal := wire.Errorf(wire.Pending, "a person has been asked to allow this, and it runs if they do; do not repeat it")
		refusal.ApprovalID, refusal.Reason = id, c.reason
		if c.reason == reasonLoop {
			refusal.Message = "agents have kept writing to this agent, which may be a loop: " + refusal.Message
		}
		return refusal
	}
	for id, ask := range tx.asks {
		switch other := ask.card; {
		case other == nil || other.who.tab != c.who.tab || !slices.Equal(other.deed.tabs, c.deed.tabs):
		case other.op == c.op && other.deed.covers(c.deed):
			return pending(id)
		case other.reason == reasonLoop && c.reason == reasonLoop:
			return wire.Errorf(wire.Forbidden, "this may be a loop, and your last message to this agent still waits for a person (approval %s)", id)
		}
	}
	id, err := tx.addAsk(&openAsk{Ask: tx.describeCard(c), card: c}, false)
	return cmp.Or(err, pending(id))
}

func (tx *tx) describeCard(c *card) wire.Ask {
	ask := wire.Ask{Kind: wire.AskApproval, Source: "Orchestrator", Body: c.deed.payload, Choices: []string{wire.ChoiceAllow, wire.ChoiceDeny}}
	if !c.who.orchestrator {
		ask.Source = tx.nameOf(c.who.tab)
	}
	var names []string
	c.seen = map[wire.ID]float64{}
	for _, id := range c.deed.tabs {
		if tab := tx.ws.Tabs[id]; tab != nil {
			names, ask.TabID, c.seen[id] = append(names, tx.nameOf(id)), cmp.Or(ask.TabID, id), tab.Inbox.UpdatedAt
		}
	}
	ask.Title = c.deed.verb + " " + cmp.Or(c.deed.object, strings.Join(names, ", ")) + "?"
	if tab := tx.ws.Tabs[ask.TabID]; tab != nil && c.deed.kind == answering && !c.deed.submits {
		question := tab.Inbox.Message
		_ = tx.live[tab.ID].Read(func(t *vt.Terminal) {
			if d, found := tx.noteDialog(tab, t); found {
				question = quoteDialog(d)
			}
		})
		ask.Body, c.seen[tab.ID] = strings.TrimSpace(question+"\n\nAnswer: "+ask.Body), tab.Inbox.UpdatedAt
	}
	if c.reason == reasonLoop {
		ask.Title = "Possible loop. " + ask.Title
	} else if c.deed.kind != ending && c.deed.object == "" {
		ask.Choices = append(ask.Choices, wire.ChoiceAllowForTab)
	}
	return ask
}

func (s *Session) nameOf(id wire.ID) string {
	tab := s.ws.Tabs[id]
	if tab == nil {
		return "tab " + id.String()
	} else if tab.Inbox.State != "" {
		return s.describeItem(tab).Label
	}
	return tab.Title
}

func (ask *openAsk) resolution(outcome wire.CardOutcome, choice string) wire.AskResolution {
	return wire.AskResolution{ID: ask.ID, Choice: choice, Op: ask.card.op, Outcome: outcome, TabIDs: ask.card.deed.tabs}
}

func (tx *tx) answerCard(ask *openAsk, choice string) {
	if choice == wire.ChoiceDeny {
		tx.resolveAsk(ask.resolution(wire.CardDenied, choice))
		return
	}
	for id := range ask.card.seen {
		t := &tx.live[id].traffic
		*t = traffic{trusted: t.trusted || choice == wire.ChoiceAllowForTab}
	}
	tx.removeAsk(ask.ID)
	go tx.performCard(ask, choice)
}

func (s *Session) performCard(ask *openAsk, choice string) {
	resolution := ask.resolution(wire.CardAllowed, choice)
	if !ask.card.unchanged() {
		resolution.Outcome = wire.CardStale
	} else if err := ask.card.perform(&call{socket: s.own, seen: ask.card.seen}); err != nil {
		resolution.Error = wire.AsError(err).Message
	}
	s.announce(wire.AskResolved.Event(resolution))
}

// dropStaleCards ends a commit. A card for a loop between agents outlasts their
// turns, since it is how the person hears of the loop.
func (tx *tx) dropStaleCards() {
	for _, ask := range tx.asks {
		c := ask.card
		if c == nil {
			continue
		}
		stale := tx.ws.Tabs[c.who.tab] == nil
		for id, seen := range c.seen {
			tab, lasts := tx.ws.Tabs[id], c.reason == reasonLoop && c.deed.submits
			stale = stale || tab == nil || tab.Inbox.UpdatedAt != seen && !lasts
		}
		if stale {
			tx.resolveAsk(ask.resolution(wire.CardStale, ""))
		}
	}
}
