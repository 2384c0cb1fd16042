package ctl

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

// newTab is what `open` and `tab open` have in common.
type newTab struct {
	params                  wire.TabOpenParams
	hold, focus, noActivate bool
}

func (n *newTab) addFlags(cmd *cobra.Command, defaultTitle string) {
	cmd.Args = commandAfterDash
	flags := cmd.Flags()
	flags.StringVar(&n.params.Title, "title", defaultTitle, "the tab's title")
	flags.BoolVar(&n.hold, "hold", false, "start a shell when the command ends, so that the tab stays")
	flags.BoolVar(&n.focus, "focus", false, "switch to the tab, as tab focus does")
	flags.BoolVar(&n.noActivate, "no-activate", false, "leave the selection where it is")
	cmd.MarkFlagsMutuallyExclusive("focus", "no-activate")
}

func commandAfterDash(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("unexpected argument %q; a command goes after --", args[0])
	}
	return nil
}

// open returns the result of tab.open, both as it came and decoded.
func (n *newTab) open(s *server, argv []string) (json.RawMessage, wire.Tab, error) {
	params := n.params
	params.Argv = argv
	if n.hold && len(argv) > 0 {
		params.Argv = wire.Held(argv)
	}
	params.Activate = when(n.noActivate, false)
	raw, err := wire.TabOpen.CallRaw(s, params)
	if err != nil {
		return nil, wire.Tab{}, err
	}
	opened, err := decode[wire.TabResult](raw)
	if err != nil || !n.focus {
		return raw, opened.Tab, err
	}
	_, err = wire.TabFocus.CallRaw(s, wire.TabParams{TabID: opened.Tab.ID})
	if wire.CodeOf(err) == wire.NotFound { // its command has already ended
		err = nil
	}
	return raw, opened.Tab, err
}
