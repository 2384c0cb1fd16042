package roscoe

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/roscoe/live"
	"roost/internal/roscoe/local"
	"roost/internal/roscoe/setup"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// following says how a command reaches the server, and shows a run.
type following struct{ asJSON, noStart bool }

func (f *following) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&f.noStart, "no-start", false, "fail if no server is up, instead of starting one")
	return jsonFlag(cmd, &f.asJSON)
}

type runOptions struct {
	following
	inputs         []string
	source, attach string
	ceiling        format.Cap
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use: "run <workflow>", Short: "Start a workflow, by its id or its path", Args: takes(0, 1),
		Long: `Start a workflow, by its id or its path.

In a terminal this shows the run live. Otherwise, or with --json, it waits until
the run settles and prints one JSON object. The exit status is 0 completed,
1 failed or cancelled, 2 bad usage or an invalid file, 3 paused.`,
		Example: `  roscoe run demo-2-week-of-dinners --input days=3 --input diet=vegetarian
  roscoe run ./scratch/experiment.workflow.yaml --json --spending-cap 0.50
  roscoe run --attach 01HXYZ...`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch given := cmd.Flags().Changed; {
			case (o.attach == "") == (len(args) == 0):
				return usagef("give a workflow, or else --attach with a run's id; `roscoe list` shows the workflows")
			case given("spending-cap") && (!(o.ceiling.USD > 0) || math.IsInf(o.ceiling.USD, 0)), given("spending-cap-tokens") && o.ceiling.Tokens <= 0:
				return usagef("a spending cap must be a number above 0")
			case o.attach != "":
				return a.resume(o.following, o.attach, workflow.Answer{})
			}
			return a.run(o, args[0])
		},
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "var" {
			return "input"
		}
		return pflag.NormalizedName(name)
	})
	flags.StringArrayVarP(&o.inputs, "input", "i", nil, "an input as `key=value`, read as JSON if it is; repeat for more (also --var)")
	flags.StringVar(&o.source, "source", "", "look for the id only in repo or global")
	flags.Float64Var(&o.ceiling.USD, "spending-cap", 0, "stop the run once it has spent this many `dollars`")
	flags.Int64Var(&o.ceiling.Tokens, "spending-cap-tokens", 0, "stop the run once it has used this many `tokens`")
	flags.StringVar(&o.attach, "attach", "", "follow the run with this `id` instead of starting one")
	for _, forNewRun := range []string{"input", "source", "spending-cap", "spending-cap-tokens"} {
		cmd.MarkFlagsMutuallyExclusive("attach", forNewRun)
	}
	return o.flags(cmd)
}

func (a *app) run(o runOptions, ref string) error {
	typed := map[string]string{}
	for _, input := range o.inputs {
		name, value, ok := strings.Cut(input, "=")
		if !ok {
			return usagef("an input must be key=value, not %q", input)
		}
		typed[name] = value
	}
	w, err := a.Load(ref, format.Source(o.source))
	if errors.Is(err, local.ErrNeverSetUp) && setup.IsExample(ref) {
		fmt.Fprintln(os.Stderr, "roscoe: installing the examples in", a.Sources().Global)
		if err = (setup.Setup{Out: io.Discard}).Home(a.Home); err == nil {
			w, err = a.Load(ref, format.Source(o.source))
		}
	}
	if err != nil {
		return usageError{err}
	}
	inputs, err := w.ParseInputs(typed)
	if err != nil {
		return usagef("%w\nGive each input as --input key=value.", err)
	}
	client, err := a.connect(o.following)
	if err != nil {
		return err
	}
	run, err := client.Start(a.ctx, a.Request(w, inputs, o.ceiling))
	if err != nil {
		return err
	}
	return a.follow(client, run.ID, o.asJSON)
}

func (a *app) resumeCommand() *cobra.Command {
	var f following
	var answer workflow.Answer
	cmd := &cobra.Command{
		Use: "resume <runId> [transition]", Short: "Answer a paused run", Args: takes(1, 2),
		Long: `Answer a paused run.

With a transition it waits until the run settles again, and prints and exits as
run --json does. Without one, a terminal shows the question and its choices.`,
		Example: `  roscoe resume 01HXYZ... approve
  roscoe resume 01HXYZ... revise --note "shorter, please"
  roscoe resume 01HXYZ... approve --node checks/legal`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 2 {
				answer.Transition, f.asJSON = args[1], true
			}
			if answer.Transition == "" && (len(args) == 2 || answer.Note+answer.Node+answer.Pause != "") {
				return usagef("give a transition; `roscoe monitor %s` lists them", args[0])
			}
			return a.resume(f, args[0], answer)
		},
	}
	cmd.Flags().StringVar(&answer.Note, "note", "", "a note to go with the answer")
	cmd.Flags().StringVar(&answer.Node, "node", "", "the `path` of the node to answer, if several are paused")
	cmd.Flags().StringVar(&answer.Pause, "pause", "", "answer only the question with this `id`, and never a later one")
	return f.flags(cmd)
}

// resume gives an answer, if there is one, and follows the run.
func (a *app) resume(f following, id string, answer workflow.Answer) error {
	client, err := a.connect(f)
	id = runID(id)
	if err == nil && answer.Transition != "" {
		answer.Env = os.Environ()
		_, err = client.Resume(a.ctx, id, answer)
	} else if err == nil {
		_, err = client.Run(a.ctx, id)
	}
	if err != nil {
		return err
	}
	return a.follow(client, id, f.asJSON)
}

func (a *app) cancelCommand() *cobra.Command {
	var f following
	return f.flags(&cobra.Command{
		Use: "cancel <runId>", Short: "Stop a run, and all that it has under way", Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			client, err := a.connect(f)
			if err != nil {
				return err
			}
			run, err := client.Cancel(a.ctx, runID(args[0]))
			if err != nil {
				return err
			} else if f.asJSON {
				return printJSON(local.NewReport(run))
			}
			fmt.Printf("Run %s is %s.\n", run.ID, run.Status)
			return nil
		},
	})
}

func runID(typed string) string { return strings.ToUpper(strings.TrimSpace(typed)) }

func (a *app) connect(f following) (*api.Client, error) {
	if !f.noStart {
		return a.Connect(a.ctx)
	}
	client, err := api.Connect(a.ctx, a.Home)
	if errors.Is(err, api.ErrNoServer) {
		err = fmt.Errorf("%w; start one with `roscoe serve`, or leave out --no-start", err)
	}
	return client, err
}

// follow shows a run until it settles or the person leaves, and exits with its status.
func (a *app) follow(client *api.Client, id string, asJSON bool) (err error) {
	var run runs.Run
	if asJSON || !interactive() {
		if run, err = client.Wait(a.ctx, id); err == nil {
			err = printJSON(local.NewReport(run))
		}
	} else {
		run, err = live.Show(a.ctx, client, id, live.LeaveAtEnd)
	}
	switch {
	case a.ctx.Err() != nil:
		fmt.Fprintf(os.Stderr, "roscoe: the run goes on; follow it with `roscoe run --attach %s`\n", id)
		return exitInterrupted
	case errors.Is(err, api.ErrNoServer):
		return fmt.Errorf("the server has stopped; `roscoe resume %s` continues the run", id)
	case err != nil:
		return err
	case run.Status == runs.Paused:
		return exitPaused
	case run.Status == runs.Failed, run.Status == runs.Cancelled:
		return exitFailed
	}
	return nil
}
