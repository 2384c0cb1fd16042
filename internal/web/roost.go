package web

import (
	"context"
	"net/http"
	"time"

	"roost/internal/launch"
	"roost/internal/web/api"
	"roost/internal/wire"
)

// sessionRetry is how often an open page looks for a session that is not running.
const sessionRetry = 2 * time.Second

// ByTask names a task in a path. To the session an id of 0 would mean whichever is in front.
type ByTask struct {
	ID int64 `path:"id" minimum:"1"`
}

func (t ByTask) task() wire.TaskRef     { return wire.TaskRef{TaskID: wire.ID(t.ID)} }
func (t ByTask) review() wire.ReviewRef { return wire.ReviewRef{TaskID: wire.ID(t.ID)} }

type byTaskWith[B any] struct {
	ByTask
	Body B
}

type byComment struct {
	ByTask
	Comment int64 `path:"comment"`
}

// routeRoost passes requests on to the Roost session, which decides what is allowed.
func (s *server) routeRoost() {
	const get, post, remove = http.MethodGet, http.MethodPost, http.MethodDelete
	relay(s, get, "/inbox", "List the agents, and the questions for a person", wire.InboxList,
		func(*none) wire.InboxParams { return wire.InboxParams{Preview: 6} })
	relay(s, post, "/inbox/responses", "Approve, deny or reply to an agent", wire.AgentRespond,
		func(in *with[wire.RespondParams]) wire.RespondParams { return in.Body })
	relay(s, post, "/inbox/answers", "Answer a question in the inbox", wire.AskAnswer,
		func(in *with[wire.AskAnswerParams]) wire.AskAnswerParams { return in.Body })
	relay(s, get, "/tabs", "List Roost's projects with their tabs", wire.TabList,
		func(*none) wire.Empty { return wire.Empty{} })
	relay(s, get, "/tasks", "List the open tasks", wire.TaskList,
		func(*none) wire.TaskListParams { return wire.TaskListParams{} })
	relay(s, get, "/tasks/{id}", "Say whether a task can be merged", wire.TaskStatus,
		func(in *ByTask) wire.TaskRef { return in.task() })
	relay(s, get, "/tasks/{id}/diff", "Get a task's diff with its comments", wire.ReviewDiff,
		func(in *ByTask) wire.ReviewRef { return in.review() })
	relay(s, post, "/tasks/{id}/comments", "Add or change a comment on a line", wire.ReviewSetComment,
		func(in *byTaskWith[wire.Comment]) wire.ReviewCommentParams {
			return wire.ReviewCommentParams{ReviewRef: in.review(), Comment: in.Body}
		})
	relay(s, remove, "/tasks/{id}/comments/{comment}", "Delete a comment", wire.ReviewDeleteComment,
		func(in *byComment) wire.ReviewDeleteParams {
			return wire.ReviewDeleteParams{ReviewRef: in.review(), CommentID: wire.ID(in.Comment)}
		})
	relay(s, post, "/tasks/{id}/send", "Send the comments to the task's agent", wire.ReviewSend,
		func(in *byTaskWith[api.SendRequest]) wire.ReviewSendParams {
			return wire.ReviewSendParams{ReviewRef: in.review(), Note: in.Body.Note}
		})
	relay(s, post, "/tasks/{id}/merge", "Merge a task", wire.TaskMerge,
		func(in *byTaskWith[api.MergeRequest]) wire.TaskMergeParams {
			return wire.TaskMergeParams{TaskRef: in.task(), Commit: in.Body.Commit}
		})
}

// relay serves one op of the session as a route.
func relay[I, P, R any](s *server, method, path, summary string, op wire.Op[P, R], params func(*I) P) {
	route(s, method, path, summary, func(ctx context.Context, in *I) (result R, err error) {
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		session, err := launch.Dial(ctx, s.roost.Socket)
		if err != nil {
			return result, err
		}
		return op.Call(session, params(in))
	})
}

// watchRoost calls changed after each commit of the session, and when it comes or goes.
func (s *server) watchRoost(ctx context.Context, changed func()) {
	for {
		attempt, hangUp := context.WithCancel(ctx)
		if session, err := launch.Dial(attempt, s.roost.Socket); err == nil {
			for _, err = wire.EventsSubscribe.Call(session, wire.SubscribeParams{}); err == nil; _, err = session.Next() {
				changed()
			}
			changed()
		}
		hangUp()
		select {
		case <-ctx.Done():
			return
		case <-time.After(sessionRetry):
		}
	}
}
