package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"roost/bench/workload"
)

const ccusageName = "ccusage"

func costTotals(in inputs) measurement {
	claudeDir := filepath.Join(in.dir, "claude")
	write := sync.OnceValue(func() error { return workload.Transcripts(claudeDir, in.seed, 200e6) })
	return measurement{
		name: "cost", rounds: 7, only: []string{roostName}, beside: ccusageName,
		rows: []row{
			{label: "Totals of 200 MB of transcripts, with no cache", unit: "ms", quantile: median, targets: []target{{0.2, []string{ccusageName}}}},
			{label: "The same again, with the cache", unit: "ms", quantile: median, targets: []target{{0.2, []string{ccusageName}}}},
			{label: "Peak memory for those totals", unit: "MB", quantile: median, targets: []target{{limit: 100}}},
		},
		run: func(r *rig) (samples, error) {
			if err := write(); err != nil {
				return nil, err
			}
			return measureCost(r, claudeDir)
		},
	}
}

func measureCost(r *rig, claudeDir string) (samples, error) {
	ccusage, err := filepath.Abs(".tools/bin/" + ccusageName)
	if err = errors.Join(err, os.Symlink(claudeDir, r.file(".claude"))); err != nil {
		return nil, err
	}
	ours := func() *exec.Cmd { return roost{r}.ctl("cost", "--json") }
	theirs := func() *exec.Cmd { return r.command(ccusage, "claude", "daily", "--offline", "--json") }
	var totals struct {
		Total  struct{ Tokens struct{ Output int64 } }
		Totals struct{ OutputTokens int64 }
	}
	var times []float64
	for _, cmd := range []*exec.Cmd{ours(), ours(), theirs()} {
		began := time.Now()
		printed, err := output(cmd)
		if times = append(times, milliseconds(time.Since(began))); err != nil {
			return nil, err
		} else if err := json.Unmarshal([]byte(printed), &totals); err != nil {
			return nil, err
		}
	}
	if a, b := totals.Total.Tokens.Output, totals.Totals.OutputTokens; a != b || a == 0 {
		return nil, fmt.Errorf("roostctl counts %d tokens of output, and ccusage %d", a, b)
	}
	removeErr := os.Remove(r.file(".local/state/roost-session/cost-cache"))
	ourPeak, ourErr := peakMegabytes(r, ours())
	theirPeak, theirErr := peakMegabytes(r, theirs())
	return samples{{times[0]}, {times[1]}, {ourPeak}, {times[2]}, {times[2]}, {theirPeak}}, errors.Join(removeErr, ourErr, theirErr)
}

// peakMegabytes runs the command as an orphan that we adopt, since the peak of
// a child of our own starts from ours.
func peakMegabytes(r *rig, cmd *exec.Cmd) (float64, error) {
	printed, err := output(r.command(r.shell, append([]string{"-c", `"$@" >/dev/null 2>&1 & echo $!`, "sh"}, cmd.Args...)...))
	if err != nil {
		return 0, err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(printed))
	if err != nil {
		return 0, err
	}
	var usage syscall.Rusage
	_, err = syscall.Wait4(pid, nil, 0, &usage)
	return float64(usage.Maxrss) / 1024, err
}
