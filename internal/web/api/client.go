package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"time"

	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

// ErrNoServer means that no server is up, or that it went during the call.
var ErrNoServer = errors.New("no roscoe server is running")

// connectPatience bounds the wait for whatever holds the port of a stale lock.
const connectPatience = 10 * time.Second

// direct uses no proxy, whatever the environment says.
var direct = &http.Client{Transport: &http.Transport{}}

// Client calls one server. A refusal comes back as an *Error.
type Client struct {
	Lock
}

// Connect finds the server of a data directory, or returns ErrNoServer.
func Connect(ctx context.Context, home string) (*Client, error) {
	lock, err := ReadLock(home)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectPatience)
	defer cancel()
	client := &Client{lock}
	if server, err := call[Server](ctx, client, http.MethodGet, "/server", nil); err != nil || server.PID != lock.PID {
		return nil, ErrNoServer
	}
	return client, nil
}

// RunURL is a link to a run's page, which signs one browser in.
func (c *Client) RunURL(id string) string { return c.SignInOnce(runPath(id)) }

// Start starts a run, and returns at once.
func (c *Client) Start(ctx context.Context, request StartRequest) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodPost, "/runs", request)
}

// Run returns a run with its output and its pauses.
func (c *Client) Run(ctx context.Context, id string) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodGet, runPath(id), nil)
}

// Wait is Run once the run has paused or ended.
func (c *Client) Wait(ctx context.Context, id string) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodGet, runPath(id)+"?wait=true", nil)
}

// Resume gives a person's answer to a pause, and returns at once.
func (c *Client) Resume(ctx context.Context, id string, answer workflow.Answer) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodPost, runPath(id)+"/resume", answer)
}

// Advance gives the result of an ai node that was handed to the caller, and returns at once.
func (c *Client) Advance(ctx context.Context, id string, answer workflow.Answer) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodPost, runPath(id)+"/advance", answer)
}

// Cancel returns once the run has ended.
func (c *Client) Cancel(ctx context.Context, id string) (runs.Run, error) {
	return call[runs.Run](ctx, c, http.MethodPost, runPath(id)+"/cancel", nil)
}

// Watch is [workflow.Engine.Watch] through the server. It ends after the run has, or with an error.
func (c *Client) Watch(ctx context.Context, id string, since int64) iter.Seq2[workflow.Update, error] {
	return func(yield func(workflow.Update, error) bool) {
		if err := c.watch(ctx, id, since, func(u workflow.Update) bool { return yield(u, nil) }); err != nil {
			yield(workflow.Update{}, err)
		}
	}
}

func (c *Client) watch(ctx context.Context, id string, since int64, each func(workflow.Update) bool) error {
	body, err := c.send(ctx, http.MethodGet, fmt.Sprintf("%s/events?since=%d", runPath(id), since), nil)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := bufio.NewReader(body); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return lost(ctx, err)
		}
		data, isData := bytes.CutPrefix(line, []byte("data: "))
		if !isData {
			continue
		}
		var event Event
		if err := json.Unmarshal(data, &event); err != nil {
			return fmt.Errorf("an event of the server: %w", err)
		} else if event.Error != nil {
			return event.Error
		} else if u := event.Update; u != nil && (!each(*u) || u.Run != nil && u.Run.Status.Ended()) {
			return nil
		}
	}
}

func runPath(id string) string { return "/runs/" + url.PathEscape(id) }

func call[R any](ctx context.Context, c *Client, method, path string, request any) (result R, err error) {
	body, err := c.send(ctx, method, path, request)
	if err != nil {
		return result, err
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	if err != nil {
		return result, lost(ctx, err)
	}
	err = json.Unmarshal(text, &result)
	return result, err
}

// send returns the body of an answer that is no refusal.
func (c *Client) send(ctx context.Context, method, path string, payload any) (io.ReadCloser, error) {
	var body bytes.Buffer
	if payload != nil {
		if err := json.NewEncoder(&body).Encode(payload); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("http://127.0.0.1:%d/api%s", c.Port, path), &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := direct.Do(request)
	if err != nil {
		return nil, lost(ctx, err)
	} else if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Status: response.StatusCode, Message: response.Status}
	_ = json.NewDecoder(response.Body).Decode(refusal) // without a body, the status is all there is to say
	if refusal.Status == http.StatusServiceUnavailable {
		return nil, lost(ctx, refusal)
	}
	return nil, refusal
}

func lost(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w", ErrNoServer, cause)
}
