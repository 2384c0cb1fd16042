package session

import (
	"slices"
	"strings"
	"time"

	"roost/internal/wire"
)

const (
	maxAsks      = 1000
	maxAskBytes  = 64 << 10
	maxAskChoice = 100
)

func init() {
	handle(wire.AskPost, (*Session).postAsk, 0)
	handle(wire.AskWithdraw, (*Session).withdrawAsk, 0)
	handle(wire.AskAnswer, (*Session).answerAsk, 0)
}

// openAsk is a question that awaits a person: a client's, or a card of the session's.
type openAsk struct {
	wire.Ask
	owner *client
	card  *card
}

func (s *Session) postAsk(c *call, p wire.AskPostParams) (ref wire.AskRef, err error) {
	if len(p.Choices) == 0 || len(p.Choices) > maxAskChoice {
		return ref, wire.Errorf(wire.InvalidParam, "an ask has from 1 to %d choices", maxAskChoice)
	} else if err := checkLength("a source, a title or a choice", append([]string{p.Source, p.Title}, p.Choices...)...); err != nil {
		return ref, err
	}
	err = s.commit(func(tx *tx) (err error) {
		ask := wire.Ask{Kind: wire.AskQuestion, Source: p.Source, Title: p.Title, Body: p.Body, Choices: p.Choices, TabID: p.TabID}
		ref.ID, err = tx.addAsk(&openAsk{Ask: ask, owner: c.owner()}, p.Quiet)
		return err
	})
	return ref, err
}

func (tx *tx) addAsk(ask *openAsk, quiet bool) (wire.ID, error) {
	if len(tx.asks) >= maxAsks {
		return 0, wire.Errorf(wire.TooLarge, "%d questions await a person, which is the most that can", maxAsks)
	} else if len(ask.Body) > maxAskBytes {
		return 0, wire.Errorf(wire.TooLarge, "a person must read this first, and it is over 64 KiB")
	}
	ask.ID, ask.PostedAt = tx.ws.NewID(), unixSeconds(time.Now())
	tx.asks[ask.ID], tx.board.Asks = ask, append(tx.board.Asks, ask.Ask)
	tx.posted, tx.arranged = true, true // the layout has the counter of ids
	tx.emit(wire.AskPosted.Event(ask.Ask))
	if !quiet {
		tx.queueBanner(ask.ID)
	}
	return ask.ID, nil
}

func (tx *tx) removeAsk(id wire.ID) {
	delete(tx.asks, id)
	tx.board.Asks, tx.posted = slices.DeleteFunc(tx.board.Asks, func(ask wire.Ask) bool { return ask.ID == id }), true
}

func (tx *tx) resolveAsk(resolution wire.AskResolution) {
	tx.removeAsk(resolution.ID)
	tx.emit(wire.AskResolved.Event(resolution))
}

func (s *Session) withdrawAsk(_ *call, p wire.AskRef) (wire.Empty, error) {
	return wire.Empty{}, s.commit(func(tx *tx) error {
		if ask := tx.asks[p.ID]; ask != nil && ask.card != nil {
			return wire.Errorf(wire.Forbidden, "only a person's answer takes a card away")
		} else if ask != nil {
			tx.resolveAsk(wire.AskResolution{ID: p.ID})
		}
		return nil
	})
}

func (s *Session) answerAsk(c *call, p wire.AskAnswerParams) (wire.Empty, error) {
	who := s.actorOf(c)
	return wire.Empty{}, s.commit(func(tx *tx) error {
		switch ask := tx.asks[p.ID]; {
		case ask == nil:
			return wire.Errorf(wire.Stale, "question %s is no longer being asked", p.ID)
		case who.orchestrator || who.agent && ask.card != nil:
			return wire.Errorf(wire.Forbidden, "a person must answer this, not an agent")
		case !slices.Contains(ask.Choices, p.Choice):
			return wire.Errorf(wire.InvalidParam, "the choices are %s", strings.Join(ask.Choices, ", "))
		case len(p.Note) > maxAskBytes:
			return wire.Errorf(wire.TooLarge, "a note is at most 64 KiB")
		case ask.card != nil:
			tx.answerCard(ask, p.Choice)
		default:
			tx.resolveAsk(wire.AskResolution{ID: p.ID, Choice: p.Choice, Note: p.Note})
		}
		return nil
	})
}
