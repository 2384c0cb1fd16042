package ctl

import (
	"time"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) statusbar() *cobra.Command {
	return a.family("statusbar", "Put a script's text in the status bar", verbs{
		"set":   a.statusbarSet,
		"clear": a.statusbarClear,
		"list":  a.statusbarList,
	})
}

func (a *app) statusbarSet() *cobra.Command {
	var (
		segment  wire.Segment
		priority int
		ttl      = 365 * 24 * time.Hour // the longest; without one, it would go when this program exits
	)
	cmd := a.verb("set", "Show a segment, or replace the one with its id", func(cmd *cobra.Command, _ []string) error {
		if ttl == 0 {
			return badArguments(cmd, "--ttl must be above 0")
		}
		segment.Priority = when(cmd.Flags().Changed("priority"), priority)
		return perform(a, wire.StatusBarSet, wire.SegmentParams{Segment: segment, TTL: ttl.Seconds()}, nil)
	})
	cmd.Example = "  roostctl statusbar set --id ci --text 'CI: passing' --icon checkmark.circle --tint green --ttl 600"
	flags := cmd.Flags()
	flags.StringVar(&segment.ID, "id", "", "a name of your own for it")
	flags.StringVar(&segment.Text, "text", "", "what it says")
	flags.StringVar(&segment.Icon, "icon", "", "a glyph, or a name such as checkmark.circle")
	flags.StringVar(&segment.Tint, "tint", "", "red, green, yellow, blue, orange, purple, accent or #rrggbb")
	flags.Var(oneOf(&segment.Position, wire.Left, wire.Right), "position", "its side of the bar (default right)")
	flags.IntVar(&priority, "priority", 0, "its place on that side, the lowest first (default 50)")
	flags.Var(seconds(&ttl), "ttl", "remove it after this long (default a year, the longest)")
	require(cmd, "id", "text")
	return cmd
}

func (a *app) statusbarClear() *cobra.Command {
	var ref wire.SegmentRef
	cmd := a.verb("clear", "Remove a segment, if it is there", func(*cobra.Command, []string) error {
		return perform(a, wire.StatusBarClear, ref, nil)
	})
	cmd.Flags().StringVar(&ref.ID, "id", "", "the segment")
	require(cmd, "id")
	return cmd
}

func (a *app) statusbarList() *cobra.Command {
	return a.verb("list", "List the segments", func(*cobra.Command, []string) error {
		return perform(a, wire.StatusBarList, wire.Empty{}, func(out *plain, list wire.Segments) {
			for _, segment := range list.Segments {
				out.line("%s [%s] %s", segment.ID, segment.Position, segment.Text)
			}
		})
	})
}
