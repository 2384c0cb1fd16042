package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"roost/bench/workload"
	"roost/internal/agent"
	"roost/internal/web/api"
	"roost/internal/wire"
	"roost/internal/workflow/runs"
)

// worldSize has a checkout and four tabs in each project: a shell and three agents.
type worldSize struct{ projects, runs, files int }

// world is a rig that has been filled, with a roscoe server beside it.
type world struct {
	*rig
	server *roscoe
	// env is what a program in the first tab would find.
	env []string
	// pids are those of the session, the window and the server.
	pids        []int
	values      map[string]string
	connections []net.Conn
	surfaces    map[string]surface
}

// The stand-in for an agent takes whatever is typed.
var worldFiles = map[string]string{
	"bin/claude":                           "#!/bin/sh\nexec cat\n",
	".gitconfig":                           "[user]\nname = bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
	".roscoe/workflows/once.workflow.yaml": "id: once\ninitial: start\nstates:\n  start: {type: set, value: 1, next: end}\n  end: {type: end}\n",
	".roscoe/workflows/ask.workflow.yaml":  "id: ask\ninitial: start\nstates:\n  start: {type: human, prompt: Sure, transitions: {go: end}}\n  end: {type: end}\n",
	".roscoe/workflows/hand.workflow.yaml": "id: hand\ninitial: start\nstates:\n  start: {type: ai, prompt: Hello, next: end}\n  end: {type: end}\n",
}

func newWorld(r *rig, size worldSize, seed uint64) (*world, error) {
	w := &world{rig: r, server: &roscoe{rig: r}, values: map[string]string{"home": r.dir}}
	for name, text := range worldFiles {
		if err := errors.Join(os.MkdirAll(filepath.Dir(r.file(name)), 0o700), os.WriteFile(r.file(name), []byte(text), 0o700)); err != nil {
			return nil, err
		}
	}
	if err := w.makeRepository("small", 100); err != nil {
		return nil, err
	}
	var filling errgroup.Group
	filling.Go(func() error { return w.makeRepository("large", size.files) })
	filling.Go(func() error { return w.storeRuns(size.runs) })
	filling.Go(func() error { return workload.Transcripts(w.file(".claude"), seed, size.projects*1e6) })
	if err := errors.Join(w.openTabs(seed, size.projects), filling.Wait(), w.learnEnv()); err != nil {
		return nil, err
	}
	session, err := call(roost{r}, wire.Identify, wire.IdentifyParams{})
	if err != nil {
		return nil, err
	}
	w.pids, w.values["window"] = []int{session.PID, r.terminal.clientPID, w.server.PID}, fmt.Sprint(r.terminal.clientPID)
	return w, errors.Join(w.findSurfaces(), r.rest())
}

func (w *world) learnEnv() error {
	if err := w.terminal.press("env >~/env; echo >~/report\r"); err != nil {
		return err
	}
	_, unheard := w.report.receive()
	env, err := os.ReadFile(w.file("env"))
	for line := range strings.SplitSeq(string(env), "\n") {
		if name, value, _ := strings.Cut(line, "="); strings.HasPrefix(name, "ROOST_") || strings.HasPrefix(name, "BOO_") {
			w.env, w.values[name] = append(w.env, line), value
		}
	}
	return errors.Join(unheard, err)
}

func (w *world) makeRepository(name string, files int) error {
	var stream strings.Builder
	stream.WriteString("commit refs/heads/main\ncommitter bench <bench@example.com> 0 +0000\ndata 5\nBegin\n")
	for i := range files {
		text := fmt.Sprintf("package p\n\nconst n = %d\n", i)
		fmt.Fprintf(&stream, "M 100644 inline d%d/d%d/f%d.go\ndata %d\n%s\n", i/2500, i/50%50, i, len(text), text)
	}
	cmd := w.command("sh", "-ec", `git init -qb main "$0"; cd "$0"; git fast-import --quiet; git -c checkout.workers=0 reset -q --hard; sleep 1; git status`, name)
	cmd.Stdin = strings.NewReader(stream.String())
	if printed, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("making a repository: %w: %s", err, printed)
	}
	return nil
}

func (w *world) storeRuns(count int) error {
	if _, _, err := w.server.run("sequence", 1); err != nil {
		return err
	}
	storing, ctx := errgroup.WithContext(context.Background())
	storing.SetLimit(32)
	for range count {
		storing.Go(func() error {
			run, err := w.server.Start(ctx, api.StartRequest{Workflow: "once"})
			if err == nil {
				run, err = w.server.Wait(ctx, run.ID)
			}
			if err == nil && run.Status != runs.Completed {
				err = fmt.Errorf("a run is %s: %s", run.Status, run.Error)
			}
			return err
		})
	}
	return storing.Wait()
}

func (w *world) openTabs(seed uint64, projects int) error {
	rc := fmt.Sprintf("PS1='%c '; PATH=~/bin:$PATH\n", promptMark)
	if err := errors.Join(w.write(".bashrc", rc), w.write("history", string(workload.ColouredLines(seed, 1000)))); err != nil {
		return err
	}
	session := roost{w.rig}
	for p := range projects {
		name := fmt.Sprint("project", p)
		if err := succeed(w.command("git", "clone", "-q", "small", name)); err != nil {
			return err
		}
		made, err := call(session, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: w.file(name)})
		for _, state := range []agent.Lifecycle{"", agent.Working, agent.Waiting, agent.Finished} {
			open := wire.TabOpenParams{ProjectID: made.Project.ID, Cwd: w.file(name), Activate: new(false)}
			if state != "" {
				open.Argv = []string{"cat", w.file("history"), "-"}
			}
			var opened wire.TabResult
			if err == nil {
				opened, err = call(session, wire.TabOpen, open)
			}
			if report := (agent.Report{Source: agent.SourceClaude, SessionID: opened.Tab.ID.String(), Action: agent.Claim, Lifecycle: state}); err == nil && state != "" {
				_, err = call(session, wire.TabAgentReport, wire.TabAgentReportParams{TabID: opened.Tab.ID, Report: report})
			}
		}
		if err != nil {
			return err
		}
	}
	inbox, err := call(session, wire.InboxList, wire.InboxParams{})
	if err == nil && len(inbox.Items) != 3*projects {
		err = fmt.Errorf("the inbox has %d agents of %d", len(inbox.Items), 3*projects)
	}
	return err
}

// cpu is the time used so far by the servers, the window and the commands that have ended.
func (w *world) cpu() time.Duration {
	var servers []process
	for _, pid := range w.pids {
		if p, err := readProcess(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
			servers = append(servers, p)
		}
	}
	var commands syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &commands)
	used, _ := totalCPU(servers) // if they have gone, the step fails
	return used + time.Duration(commands.Utime.Nano()+commands.Stime.Nano())
}
