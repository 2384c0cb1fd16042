package ctl

import (
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	tabFlag       = "tab"
	tabHelp       = "the tab's `id` (default $ROOST_TAB_ID)"
	readerTabHelp = "the tab's `id` (default $ROOST_TAB_ID, else the active tab)"
)

// tabVerb makes a verb that changes one local tab, which it never guesses.
func (a *app) tabVerb(use, summary string, run func(cmd *cobra.Command, tab wire.ID) error) *cobra.Command {
	cmd := a.verb(use, summary, func(cmd *cobra.Command, _ []string) error {
		tab, named, err := namedTab(cmd)
		if err != nil {
			return err
		}
		if !named {
			return refuseToGuess()
		}
		return run(cmd, tab)
	})
	cmd.Flags().String(tabFlag, "", tabHelp)
	return cmd
}

func refuseToGuess() error {
	return fail(codeUsage, "no --tab and ROOST_TAB_ID is unset; refusing to guess the active tab "+
		"for a command that changes it — `roostctl tab list` shows ids")
}

// namedTab is the local tab of --tab, else of ROOST_TAB_ID.
func namedTab(cmd *cobra.Command) (tab wire.ID, named bool, err error) {
	if cmd.Flags().Changed(tabFlag) {
		return flagTab(cmd, tabFlag)
	}
	return ownTab()
}

// namedRef is [namedTab] for the verbs that also take a host's tab. It is empty if none is named.
func namedRef(cmd *cobra.Command) (string, error) {
	if ref := cmd.Flag(tabFlag).Value.String(); isHostRef(ref) {
		return ref, nil
	}
	tab, named, err := namedTab(cmd)
	if !named {
		return "", err
	}
	return tab.String(), nil
}

// flagTab reads a flag that names a local tab.
func flagTab(cmd *cobra.Command, name string) (tab wire.ID, named bool, err error) {
	flag := cmd.Flag(name)
	if !flag.Changed {
		return 0, false, nil
	}
	text := flag.Value.String()
	if isHostRef(text) {
		verb := strings.TrimPrefix(cmd.CommandPath(), cmd.Root().Name()+" ")
		return 0, false, badArguments(cmd, "%s acts on a local tab, so it cannot take the host tab %s; pass a bare tab id", verb, text)
	}
	if tab, err = workspace.ParseID(text); err != nil {
		return 0, false, badArguments(cmd, "--%s: %v", name, err)
	}
	return tab, true, nil
}

// ownTab is the tab that the caller runs in.
func ownTab() (tab wire.ID, named bool, err error) {
	text := os.Getenv("ROOST_TAB_ID")
	if text == "" {
		return 0, false, nil
	}
	if tab, err = workspace.ParseID(text); err != nil || tab == 0 {
		return 0, false, fail(codeUsage, "ROOST_TAB_ID is %.40q, which is not a tab id; pass --tab", text)
	}
	return tab, true, nil
}

// activeTab is what a verb that only reads falls back to.
func activeTab(identity wire.Identity) (wire.ID, error) {
	if identity.ActiveTabID == 0 {
		return 0, wire.Errorf(wire.NotFound, "no tab is active; pass --tab")
	}
	return identity.ActiveTabID, nil
}

// isHostRef recognises h<host>.<id>, canonical or not: the server judges the spelling.
func isHostRef(text string) bool {
	numbers, prefixed := strings.CutPrefix(text, "h")
	host, tab, _ := strings.Cut(numbers, ".")
	return prefixed && isInteger(host) && isInteger(tab)
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

// refParams stands in for an op's own parameters where its tab may be a host's.
type refParams struct {
	Ref        string `json:"tab_id"`
	Scrollback uint64 `json:"scrollback,omitempty"`
}

func takingRef[P, R any](op wire.Op[P, R]) wire.Op[refParams, R] {
	return wire.Op[refParams, R](op)
}
