package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"roost/internal/disk"
	"roost/internal/watch"
	"roost/internal/web/api"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// heartbeat lets a page tell a quiet stream from a dead one, and keeps proxies from closing it.
const heartbeat = 15 * time.Second

type runEventsQuery struct {
	ByRun
	Since int64 `query:"since" minimum:"0" doc:"The last revision that the client has. With 0 the stream begins with the whole run."`
}

// One stream serves a whole page, as a browser opens only six connections to a server.
type eventsQuery struct {
	OfProject
	Workflows bool   `query:"workflows" doc:"Says when a workflow's file changes."`
	Roost     bool   `query:"roost" doc:"Says when anything changes in the Roost session."`
	Runs      bool   `query:"runs" default:"true" doc:"Sends each run whose status, state or cost changes."`
	Follow    string `query:"follow" doc:"The id of a run to follow, whose nodes come without their input and output."`
	Since     int64  `query:"since" minimum:"0" doc:"The last revision of that run that the client has."`
}

// feed sends events until its context ends. If it returns sooner, the stream ends.
type feed func(ctx context.Context, send func(api.Event))

func (s *server) routeEvents() {
	routeStream(s, "/runs/{id}/events", "Follow a run until it ends", func(ctx context.Context, in *runEventsQuery) ([]feed, error) {
		_, err := s.engine.Run(ctx, in.ID)
		return []feed{func(ctx context.Context, send func(api.Event)) { s.follow(ctx, in.ID, in.Since, send) }}, err
	})
	routeStream(s, "/events", "Hear of changes to runs, workflows and Roost", s.feeds)
}

// routeStream serves Server-Sent Events. The first has no part, and says that nothing will be missed from then on.
func routeStream[I any](s *server, path, summary string, open func(context.Context, *I) ([]feed, error)) {
	op := operation(http.MethodGet, path, summary)
	op.Responses = map[string]*huma.Response{"200": {
		Description: "Server-Sent Events, the data of each an Event.",
		Content:     map[string]*huma.MediaType{"text/event-stream": {Schema: schemaOf[api.Event](s)}},
	}}
	huma.Register(s.api, op, func(ctx context.Context, in *I) (*huma.StreamResponse, error) {
		feeds, err := open(ctx, in)
		if err != nil {
			return nil, describe(err)
		}
		return &huma.StreamResponse{Body: func(c huma.Context) {
			_, w := humago.Unwrap(c)
			stream(ctx, w, feeds)
		}}, nil
	})
}

func stream(ctx context.Context, w http.ResponseWriter, feeds []feed) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	events := make(chan api.Event)
	send := func(event api.Event) {
		select {
		case events <- event:
		case <-ctx.Done():
		}
	}
	for _, f := range feeds {
		go func() {
			f(ctx, send)
			stop()
		}()
	}
	for event := (api.Event{}); writeEvent(w, event) == nil; {
		select {
		case event = <-events:
		case <-time.After(heartbeat):
			event = api.Event{}
		case <-ctx.Done():
			return
		}
	}
}

func writeEvent(w http.ResponseWriter, event api.Event) error {
	data, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "data: %s\n\n", data); err != nil {
		return err
	}
	return http.NewResponseController(w).Flush()
}

func (s *server) feeds(ctx context.Context, in *eventsQuery) (feeds []feed, err error) {
	if in.Workflows {
		sources, err := s.sources(in.Project)
		if err != nil {
			return nil, err
		}
		files, err := watchFiles(ctx, sources)
		if err != nil {
			return nil, err
		}
		feeds = append(feeds, files)
	}
	if in.Runs {
		changes := s.engine.WatchRuns(ctx)
		feeds = append(feeds, func(_ context.Context, send func(api.Event)) {
			for run := range changes {
				send(api.Event{Run: &run})
			}
		})
	}
	if in.Roost {
		feeds = append(feeds, func(ctx context.Context, send func(api.Event)) {
			s.watchRoost(ctx, func() { send(api.Event{Changed: api.ChangedRoost}) })
		})
	}
	if in.Follow != "" {
		feeds = append(feeds, func(ctx context.Context, send func(api.Event)) {
			if s.follow(ctx, in.Follow, in.Since, func(event api.Event) { send(brief(event)) }) {
				<-ctx.Done()
			}
		})
	}
	return feeds, nil
}

// follow sends a run's updates, and reports whether trying again would bring no more.
func (s *server) follow(ctx context.Context, id string, since int64, send func(api.Event)) (final bool) {
	for update, err := range s.engine.Watch(ctx, id, since) {
		if err == nil {
			send(api.Event{Update: &update})
			continue
		} else if ctx.Err() == nil {
			send(api.Event{Error: describe(err)})
		}
		return errors.Is(err, runs.ErrNotFound)
	}
	return true
}

// brief leaves out the inputs and outputs of nodes, which a page reads only for those on show.
func brief(event api.Event) api.Event {
	if event.Update != nil {
		event.Update.Nodes = slices.Clone(event.Update.Nodes)
		for i := range event.Update.Nodes {
			event.Update.Nodes[i].Input, event.Update.Nodes[i].Output = nil, nil
		}
	}
	return event
}

// watchFiles tells of changes in the workflow folders, which need not exist yet.
func watchFiles(ctx context.Context, sources format.Sources) (feed, error) {
	folders := slices.DeleteFunc([]string{sources.Repo, sources.Global}, func(dir string) bool { return dir == "" })
	changes, err := watch.New(0, func(path string) bool {
		return !slices.ContainsFunc(folders, func(dir string) bool { return dir == filepath.Dir(path) || disk.Within(dir, path) })
	})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { changes.Close() })
	_ = changes.Set(folders) // without it, a page is current only as it loads
	changes.Poke()
	<-changes.Changed // what has happened so far, the page is about to read
	return func(ctx context.Context, send func(api.Event)) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-changes.Changed:
				_ = changes.Set(folders)
				send(api.Event{Changed: api.ChangedWorkflows})
			}
		}
	}, nil
}
