package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"roost/internal/config"
	"roost/internal/launch"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

const (
	// sessionPoll is how often a session is looked for, while there is something to ask and none runs.
	sessionPoll = time.Second
	maxAskBody  = 4000
)

// asker keeps a question in the Roost inbox for each pause that waits for a person.
type asker struct {
	*Engine
	// open has those pauses by their ids.
	open map[string]*question

	calls   *wire.Client
	answers <-chan wire.AskResolution
	hangUp  func()
}

type question struct {
	run   runs.Run
	pause runs.Pause
	// ask is 0 until it is posted on the present connection.
	ask wire.ID
	// heard says that it has had its notification.
	heard bool
}

func (e *Engine) keepAsking() {
	changes := e.feed.subscribe(func(s runs.Signal) bool { return s.Pauses })
	defer changes.close()
	a := &asker{Engine: e, open: map[string]*question{}}
	defer a.disconnect()
	a.review("")
	for {
		var retry <-chan time.Time
		if err := a.postAll(); err != nil {
			a.disconnect()
			retry = time.After(sessionPoll)
		}
		select {
		case <-e.ctx.Done():
			return
		case <-retry:
		case <-changes.ready:
			for _, id := range changes.take() {
				a.review(id)
			}
		case answer, connected := <-a.answers:
			if !connected {
				a.disconnect()
			}
			a.pass(answer)
		}
	}
}

// review brings the questions of one run, or with "" of all, up to date.
func (a *asker) review(only string) {
	var ids []string
	if a.persist(a.ctx, "list the paused runs", func() (err error) { ids, err = a.Asking(a.ctx, a.ownID(), only); return err }) != nil {
		return
	}
	current := map[string]bool{}
	for _, id := range ids {
		run, _ := a.read(a.ctx, id)
		for _, pause := range run.Pauses {
			current[pause.ID] = true
			if a.open[pause.ID] == nil && pause.Kind != runs.ForCaller {
				a.open[pause.ID] = &question{run: run, pause: pause}
			}
		}
	}
	for id, q := range a.open {
		if !current[id] && (only == "" || q.run.ID == only) {
			delete(a.open, id)
			if q.ask != 0 {
				_, _ = wire.AskWithdraw.Call(a.calls, wire.AskRef{ID: q.ask}) // it may just have been answered
			}
		}
	}
}

func (a *asker) postAll() error {
	if len(a.open) == 0 {
		a.disconnect()
		return nil
	}
	if a.calls == nil {
		if err := a.connect(); err != nil {
			return err
		}
	}
	// The ids sort by age. One notification speaks for all that a run asks at once.
	notified := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(a.open)) {
		q := a.open[id]
		if q.ask != 0 {
			continue
		}
		ref, err := wire.AskPost.Call(a.calls, wire.AskPostParams{
			Source: "Roscoe", Title: fmt.Sprintf("%.200s", q.run.Workflow+": "+q.pause.Node), Body: clip(q.pause.Prompt, q.run.ID),
			Choices: q.pause.Transitions, Quiet: q.heard || notified[q.run.ID],
		})
		if wire.CodeOf(err) != "" {
			continue // the inbox is full, or cannot show this one; the other ways to answer remain
		} else if err != nil {
			return err
		}
		q.ask, q.heard, notified[q.run.ID] = ref.ID, true, true
	}
	return nil
}

// clip says so if a person would be answering what they have not seen whole.
func clip(prompt, run string) string {
	if len(prompt) <= maxAskBody {
		return prompt
	}
	return fmt.Sprintf("%s…\n\n(Cut short. All of it: roscoe resume %s)", words.Head(prompt, maxAskBody), run)
}

func (a *asker) pass(answer wire.AskResolution) {
	for _, q := range a.open {
		if q.ask != answer.ID || answer.Choice == "" {
			continue
		}
		q.ask = 0 // to be asked again if the answer is lost
		if err := a.Answer(a.ctx, q.run.ID, Answer{Pause: q.pause.ID, Transition: answer.Choice, Note: answer.Note}); err != nil {
			a.log.Warn("cannot pass on an answer from the inbox", "run", q.run.ID, "error", err)
		}
		a.review(q.run.ID)
		return
	}
}

// connect reaches a session that is running. It starts none.
func (a *asker) connect() error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	var ctx context.Context
	ctx, a.hangUp = context.WithCancel(a.ctx)
	pushes, err := work.Subscribe(ctx, paths.Socket)
	if err != nil {
		return err
	}
	answers := make(chan wire.AskResolution)
	a.answers = answers
	go func() {
		defer close(answers)
		for push := range pushes {
			for _, event := range push.Events {
				if answer, ok := wire.AskResolved.Match(event); ok {
					select {
					case answers <- answer:
					case <-ctx.Done():
					}
				}
			}
		}
	}()
	a.calls, err = launch.Dial(ctx, paths.Socket)
	return err
}

// disconnect takes the questions out of the inbox, as they last only as long as their connection.
func (a *asker) disconnect() {
	if a.hangUp != nil {
		a.hangUp()
	}
	a.calls, a.answers, a.hangUp = nil, nil, nil
	for _, q := range a.open {
		q.ask = 0
	}
}
