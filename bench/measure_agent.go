package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"roost/bench/workload"
	"roost/internal/agent"
	"roost/internal/wire"
)

func hookCall() measurement {
	return measurement{
		name: "hook", rounds: 5, only: []string{roostName, tmuxName},
		rows: []row{{label: "A whole `agent-hook` call, beside one tmux call", unit: "ms", quantile: median, targets: []target{{1.1, []string{tmuxName}}}}},
		run: func(r *rig) (samples, error) {
			if r.program.name == tmuxName {
				return timeCalls(r.list)
			}
			return measureHook(r)
		},
	}
}

func measureHook(r *rig) (samples, error) {
	session := roost{r}
	tab, err := session.tab(0)
	if err != nil {
		return nil, err
	}
	var inputs []*os.File
	defer func() {
		for _, file := range inputs {
			file.Close()
		}
	}()
	hook := func(event string) *exec.Cmd {
		cmd := session.ctl("agent-hook", "claude")
		cmd.Env = append(cmd.Env, "ROOST_SOCKET="+session.socket(), "ROOST_TAB_ID="+tab.ID.String())
		cmd.Err = r.write("payload", fmt.Sprintf(`{"session_id":"s","hook_event_name":%q,"cwd":"/","tool_name":"Bash","tool_input":{"command":"make test"}}`, event))
		if file, err := os.Open(r.file("payload")); err == nil {
			cmd.Stdin, inputs = file, append(inputs, file)
		}
		return cmd
	}
	if err := finish(hook("SessionStart")); err != nil {
		return nil, err
	}
	taken, err := timeCalls(func() *exec.Cmd { return hook("PreToolUse") })
	// A hook exits 0 whatever happens, so only the tab can tell that it was heard.
	if after, tabErr := session.tab(0); err == nil && after.Lifecycle != agent.Working {
		return nil, errors.Join(errors.New("the hooks did not reach the tab"), tabErr)
	}
	return taken, err
}

func agentLatency(seed uint64, tabs int) measurement {
	beside := fmt.Sprintf(", beside %d busy tabs, p99", tabs)
	return measurement{
		name: "agent", rounds: 1, only: []string{roostName},
		rows: []row{
			{label: "A report to `wait` returning" + beside, unit: "ms", quantile: 0.99, targets: []target{{limit: 5}}},
			{label: "A report to the dot on screen" + beside, unit: "ms", quantile: 0.99, targets: []target{{limit: 20}}},
		},
		run: func(r *rig) (samples, error) { return measureReports(r, seed, tabs) },
	}
}

// keepBusy prints on a tab as a hard-working agent does: 2 KB, twenty times a second.
func keepBusy(ctx context.Context, tab *os.File, output []byte) {
	const piece, every = 2000, 50 * time.Millisecond
	defer tab.Close()
	for at := 0; ctx.Err() == nil; at = (at + piece) % (len(output) - piece) {
		if _, err := tab.Write(output[at : at+piece]); err != nil {
			return
		}
		time.Sleep(every)
	}
}

func measureReports(r *rig, seed uint64, tabs int) (samples, error) {
	const reports = 200
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	output := workload.ColouredLines(seed, historyLines)
	for range tabs {
		tab, err := r.openDevice()
		if err != nil {
			return nil, err
		}
		go keepBusy(ctx, tab, output)
	}
	session, taken := roost{r}, make(samples, 2)
	tab, err := session.tab(tabs)
	if err != nil {
		return nil, err
	}
	for i := range reports {
		lifecycle, mark := agent.Working, '●'
		if i%2 == 1 {
			lifecycle, mark = agent.Waiting, '◆'
		}
		wait := session.ctl("wait", "--tab", tab.ID.String(), "--state", string(lifecycle.State()))
		if err := wait.Start(); err != nil {
			return nil, err
		}
		time.Sleep(longestPause) // for it to subscribe; if it has not, that counts against us
		var returned time.Duration
		drawn, err := r.terminal.timeUntil(mark, func() error {
			began := time.Now()
			_, err := call(session, wire.TabAgentReport, wire.TabAgentReportParams{
				TabID: tab.ID, Report: agent.Report{Source: "bench", Action: agent.Claim, Lifecycle: lifecycle},
			})
			err = errors.Join(err, wait.Wait())
			returned = time.Since(began)
			return err
		})
		if err != nil {
			return nil, err
		}
		taken[0], taken[1] = append(taken[0], milliseconds(returned)), append(taken[1], milliseconds(drawn))
	}
	return taken, nil
}
