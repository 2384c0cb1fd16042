package roscoe

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/roscoe/live"
	"roost/internal/tui"
	"roost/internal/web/api"
	"roost/internal/words"
	"roost/internal/workflow/format"
)

func (a *app) validateCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(&cobra.Command{
		Use: "validate <file>...", Short: "Check workflows, and report every fault", Args: takes(1, math.MaxInt),
		Example: "  roscoe validate .roscoe/workflows/*.workflow.yaml",
		RunE: func(_ *cobra.Command, refs []string) (err error) {
			all := format.Diagnostics{}
			for _, ref := range refs {
				_, problem := a.Load(ref, "")
				if faults, ok := errors.AsType[format.Diagnostics](problem); ok {
					all, err = append(all, faults...), exitUsage
				} else if problem != nil {
					err = report(usageError{problem})
				} else if !asJSON {
					fmt.Println(tui.Plain(ref), "is valid")
				}
			}
			if asJSON {
				return cmp.Or(printJSON(struct {
					Valid  bool               `json:"valid"`
					Faults format.Diagnostics `json:"faults"`
				}{err == nil, all}), err)
			} else if len(all) > 0 {
				return all
			}
			return err
		},
	}, &asJSON)
}

// printFaults names the files below the current directory as a person would type them.
func printFaults(faults format.Diagnostics) {
	dir, _ := os.Getwd()
	for _, fault := range faults {
		if relative, err := filepath.Rel(dir, fault.File); err == nil && filepath.IsLocal(relative) {
			fault.File = relative
		}
		fmt.Fprintf(os.Stderr, "%s\n\n", fault)
	}
	fmt.Fprintln(os.Stderr, words.Count(len(faults), "fault"))
}

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(&cobra.Command{
		Use: "list", Short: "List the project's workflows and the global ones", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			entries, err := a.Sources().List()
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(entries)
			}
			var rows [][]string
			for _, entry := range entries {
				about, _, _ := strings.Cut(entry.Description, "\n")
				if entry.Shadowed {
					about = "[shadowed by repo] " + about
				}
				rows = append(rows, []string{entry.ID, string(entry.Source), about})
			}
			return printTable("WORKFLOW\tSOURCE\tDESCRIPTION", rows, "There are no workflows yet; `roscoe init` installs the examples.")
		},
	}, &asJSON)
}

func (a *app) monitorCommand() *cobra.Command {
	var asJSON bool
	return jsonFlag(&cobra.Command{
		Use: "monitor <runId>", Short: "Watch a run, or print it with its trace as JSON", Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			id, asJSON := runID(args[0]), asJSON || !interactive()
			if !asJSON {
				if client, err := api.Connect(a.ctx, a.Home); err == nil {
					_, err = live.Show(a.ctx, client, id, live.StayAtEnd)
					return err
				}
			}
			snapshot, err := a.Snapshot(a.ctx, id)
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(snapshot)
			}
			live.Print(snapshot.Run, snapshot.Nodes)
			fmt.Fprintln(os.Stderr, "roscoe: this is a snapshot, as no server is running; `roscoe serve` starts one")
			return nil
		},
	}, &asJSON)
}

func (a *app) historyCommand() *cobra.Command {
	var asJSON, all bool
	var limit int
	cmd := &cobra.Command{
		Use: "history", Short: "List this project's runs, newest first", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if limit < 1 {
				return usagef("-n must be at least 1")
			}
			list, err := a.History(a.ctx, limit, all)
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(list)
			}
			heading, rows := "RUN\tWORKFLOW\tSTATUS\tSTARTED\tTOOK\tCOST", make([][]string, len(list))
			for i, run := range list {
				rows[i] = []string{
					run.ID, run.Workflow, string(run.Status), run.StartedAt.Local().Format(time.DateTime),
					live.Elapsed(run.StartedAt, run.EndedAt), live.Dollars(run.Cost),
				}
				if all {
					rows[i] = append(rows[i], cmp.Or(run.Project, "-"))
				}
			}
			if all {
				return printTable(heading+"\tPROJECT", rows, "There are no runs yet.")
			}
			return printTable(heading, rows, "There are no runs here yet; --all shows those of every project.")
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "how many runs to list")
	cmd.Flags().BoolVar(&all, "all", false, "include the runs of every project")
	return jsonFlag(cmd, &asJSON)
}

// printTable gives a pipe nothing but the rows.
func printTable(heading string, rows [][]string, ifEmpty string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if len(rows) == 0 {
		fmt.Fprintln(os.Stderr, ifEmpty)
	} else if interactive() {
		fmt.Fprintln(table, heading)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = tui.Plain(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
