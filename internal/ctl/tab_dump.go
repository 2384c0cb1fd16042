package ctl

import (
	"slices"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) tabDump() *cobra.Command {
	var params refParams
	cmd := a.verb("dump", "Print the screen of a tab, local or h<host>.<id>", func(cmd *cobra.Command, _ []string) (err error) {
		if params.Ref, err = namedRef(cmd); err != nil {
			return err
		}
		return a.runTabDump(params)
	})
	cmd.Example = "  roostctl tab dump --tab 5 --scrollback 200 | grep FAIL"
	cmd.Flags().String(tabFlag, "", readerTabHelp)
	cmd.Flags().Uint64Var(&params.Scrollback, "scrollback", 0, "print up to `n` rows of history first")
	return cmd
}

func (a *app) runTabDump(params refParams) error {
	s, err := a.connect()
	if err != nil {
		return err
	}
	if params.Ref == "" {
		identity, err := s.identify()
		if err != nil {
			return err
		}
		tab, err := activeTab(identity)
		if err != nil {
			return err
		}
		params.Ref = tab.String()
	}
	return performOn(a, s, takingRef(wire.TabDump), params, func(out *plain, dump wire.TabDumpResult) {
		for _, row := range slices.Concat(dump.ScrollbackText, dump.RowsText) {
			out.line("%s", row)
		}
	})
}
