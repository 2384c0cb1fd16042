// Bench measures Roost beside tmux, zellij and a bare PTY, and prints a
// Markdown table of figures, ratios and targets. docs/performance.md has the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

type options struct {
	only, programs, bin   string
	seed                  uint64
	rounds                int
	megabytes, tabs, keys int
	sweep                 bool
	runs, files           int
}

func main() {
	var o options
	flag.StringVar(&o.only, "only", "", "measurements to run, or the starts of their names, such as `cat/CJK,echo`")
	flag.StringVar(&o.programs, "programs", "roost,tmux,zellij", "programs to measure")
	flag.StringVar(&o.bin, "bin", "bin", "the `folder` of Roost's binaries")
	flag.Uint64Var(&o.seed, "seed", 0, "seed of the workloads (default: a fresh one)")
	flag.IntVar(&o.rounds, "rounds", 0, "rounds of every measurement (default: each has its own)")
	flag.IntVar(&o.megabytes, "mb", 32, "megabytes to cat")
	flag.IntVar(&o.tabs, "tabs", 50, "tabs to open for memory and idle CPU")
	flag.IntVar(&o.keys, "keys", 300, "keys to press in a round beside a flood, and three times those pressed when idle")
	flag.BoolVar(&o.sweep, "sweep", false, "time every op, command, verb, tool, route and action at two sizes instead; -only then takes any part of a step")
	flag.IntVar(&o.runs, "runs", 1000, "stored runs at the sweep's usual size")
	flag.IntVar(&o.files, "files", 10_000, "files in the repository at the sweep's usual size")
	flag.Parse()
	if o.seed == 0 {
		o.seed = 1 + rand.Uint64N(1e9)
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if flag.NArg() > 0 || o.rounds < 0 || min(o.megabytes, o.tabs, o.keys, o.runs, o.files) < 1 {
		return errors.New("it takes only flags, and their numbers must be positive; see -help")
	}
	if err := adoptOrphans(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("/tmp", "bench") // $TMPDIR can be too long for a socket
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	go cleanUpOnSignal(dir)
	if o.sweep {
		return sweep(o, inputs{dir, o.seed})
	}

	chosen, err := choose(allMeasurements(o, inputs{dir, o.seed}), o.only)
	if err != nil {
		return err
	}
	programs, err := findPrograms(strings.Split(o.programs, ","), o.bin, dir)
	if err != nil {
		return err
	}
	fmt.Printf("Seed %d, on %s/%s with %d cores.\n\n", o.seed, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())

	var outcomes []outcome
	var failures error
	for _, m := range chosen {
		result, err := m.compare(programs, o.rounds)
		outcomes, failures = append(outcomes, result), errors.Join(failures, err)
	}
	fmt.Print(table(outcomes, programs))
	return failures
}

func allMeasurements(o options, in inputs) []measurement {
	histories := in.histories(o.tabs)
	return slices.Concat(catMeasurements(in, o.megabytes), []measurement{
		idleEcho(o.seed, (o.keys+2)/3), floodedEcho(in, o.keys),
		fullTabs(histories), idleTabs(o.tabs), cliCall(), coldStart(), recovery(histories),
		switching(histories[0]), switchingProjects(histories[0]), resizing(histories[0]), searching(histories[0]), filtering(o.seed),
		hookCall(), agentLatency(o.seed, o.tabs),
		socketCalls(in), mcpStart(), reviewOpening(in), costTotals(in),
	}, hostBytes(), remoteMeasurements(in, o.keys), workflowMeasurements())
}

func choose(all []measurement, only string) ([]measurement, error) {
	var chosen []measurement
	for prefix := range strings.SplitSeq(only, ",") {
		matches := slices.DeleteFunc(slices.Clone(all), func(m measurement) bool { return !strings.HasPrefix(m.name, prefix) })
		if len(matches) == 0 {
			var names []string
			for _, m := range all {
				names = append(names, m.name)
			}
			return nil, fmt.Errorf("no measurement starts with %q; there are %s", prefix, strings.Join(names, ", "))
		}
		chosen = append(chosen, matches...)
	}
	return chosen, nil
}

// cleanUpOnSignal ends the servers, which Ctrl+C does not reach.
func cleanUpOnSignal(dir string) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	<-signals
	launching.Lock()
	killDescendants()
	_ = os.RemoveAll(dir)
	os.Exit(1)
}
