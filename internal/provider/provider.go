// Package provider runs the programs with which users fill a palette.
package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"roost/internal/config"
	"roost/internal/disk"
	"roost/internal/wire"
)

const maxOutput = 8 << 20

// Request is what a provider reads on its standard input.
type Request struct {
	Version int    `json:"v"`
	Phase   string `json:"phase"`
	// SelectedID is nil to ask for the list.
	SelectedID *string `json:"selected_id,omitempty"`
	Query      string  `json:"query"`
	Tab        Tab     `json:"active_tab"`
	Socket     string  `json:"socket"`
}

// Tab is the tab that the palette was opened over.
type Tab struct {
	ID        wire.ID `json:"id"`
	ProjectID wire.ID `json:"project_id"`
	Cwd       string  `json:"cwd"`
	Title     string  `json:"title"`
}

// Reply is what it prints.
type Reply struct {
	Placeholder string `json:"placeholder"`
	Items       []Item `json:"items"`
}

// Item is one row.
type Item struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Subtitle   string `json:"subtitle"`
	Actionable *bool  `json:"actionable"`
}

var (
	// listing is held to read while a provider lists.
	listing        sync.RWMutex
	leaving, leave = context.WithCancel(context.Background())
)

// StopListing kills the providers that have yet to list, for a program that is
// about to exit and so could not time them out. Those that act may finish.
func StopListing() {
	leave()
	listing.Lock()
	defer listing.Unlock()
}

// Run runs a provider, and kills it with all that it started if it takes too long.
func Run(ctx context.Context, p config.Provider, request Request) (Reply, error) {
	request.Version, request.Phase = 1, "list"
	if request.SelectedID != nil {
		request.Phase = "activate"
	}
	input, err := json.Marshal(request)
	if err != nil {
		return Reply{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("it gave no answer within %s", p.Timeout))
	defer cancel()
	ctx, overflow := context.WithCancelCause(ctx)
	defer overflow(nil)
	if request.SelectedID == nil {
		listing.RLock()
		defer listing.RUnlock()
		defer context.AfterFunc(leaving, cancel)()
	}

	argv := commandLine(p, request.Phase)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	stdout, stderr := &capped{overflow: overflow}, &capped{overflow: overflow}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = bytes.NewReader(input), stdout, stderr, request.environ()
	if disk.IsDir(request.Tab.Cwd) {
		cmd.Dir = request.Tab.Cwd
	}
	// A session of its own also keeps it off the window's terminal.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, 200*time.Millisecond
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return Reply{}, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay): // it may leave something running on purpose
		said := strings.TrimSpace(string(stderr.data))
		return Reply{}, errors.New(strings.TrimSuffix(err.Error()+": "+said[strings.LastIndexByte(said, '\n')+1:], ": "))
	}
	return parse(stdout.data, request.SelectedID != nil)
}

// commandLine gives the phase to a simple command as its last argument, and to
// a script, whose last command would not expect it, as $1.
func commandLine(p config.Provider, phase string) []string {
	if p.Path != "" {
		return []string{p.Path, phase}
	}
	if !strings.ContainsAny(p.Run, "|;&<>") && !strings.Contains(p.Run, "$1") {
		p.Run += " " + phase
	}
	return []string{config.Shell(), "-c", p.Run, "roost-provider", phase}
}

func (r Request) environ() []string {
	environ := append(os.Environ(),
		"ROOST_SOCKET="+r.Socket, "ROOST_PROVIDER_PHASE="+r.Phase, "ROOST_QUERY="+r.Query,
		"ROOST_ACTIVE_TAB_ID="+r.Tab.ID.String(), "ROOST_ACTIVE_PROJECT_ID="+r.Tab.ProjectID.String(),
		"ROOST_ACTIVE_CWD="+r.Tab.Cwd, "ROOST_ACTIVE_TITLE="+r.Tab.Title)
	if r.SelectedID != nil {
		environ = append(environ, "ROOST_SELECTED_ID="+*r.SelectedID)
	}
	if path, err := config.Sibling("roostctl"); err == nil {
		environ = append(environ, "ROOST_ROOSTCTL="+path)
	}
	return environ
}

// startOfReply tells JSON from text such as git's "[main 1a2b3c] message".
var startOfReply = regexp.MustCompile(`^(\[\s*[{\]]|\{\s*["}])`)

// parse reads an object or a bare array of items. A provider that has acted
// may print anything else, such as the output of what it ran.
func parse(output []byte, acted bool) (reply Reply, err error) {
	output = bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\ufeff")))
	switch {
	case len(output) == 0, acted && !startOfReply.Match(output):
		return reply, nil
	case output[0] == '[':
		err = json.Unmarshal(output, &reply.Items)
	default:
		err = json.Unmarshal(output, &reply)
	}
	if err != nil {
		return Reply{}, fmt.Errorf("its output is not a JSON list of items: %w", err)
	}
	for i, item := range reply.Items {
		if item.ID == "" || item.Title == "" {
			return Reply{}, fmt.Errorf("item %d lacks an id or a title", i+1)
		}
	}
	return reply, nil
}

// capped collects output up to a limit.
type capped struct {
	data     []byte
	overflow func(error)
}

func (c *capped) Write(data []byte) (int, error) {
	if len(c.data)+len(data) > maxOutput {
		err := errors.New("it printed more than 8 MiB")
		c.overflow(err)
		return 0, err
	}
	c.data = append(c.data, data...)
	return len(data), nil
}
