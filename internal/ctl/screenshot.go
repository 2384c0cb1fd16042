package ctl

import (
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) screenshot() *cobra.Command {
	var params wire.ScreenshotParams
	var path string
	cmd := a.verb("screenshot", "Draw the window to a PNG", func(cmd *cobra.Command, _ []string) error {
		if a.json && path == "" {
			return badArguments(cmd, "--json needs --out, as the PNG would otherwise go to standard output")
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		raw, err := wire.AppScreenshot.CallRaw(s, params)
		if err != nil {
			return err
		}
		shot, err := decode[wire.Screenshot](raw)
		if err != nil {
			return err
		}
		return a.saveScreenshot(shot, path)
	})
	cmd.Example = "  roostctl screenshot --scale 2 --out shot.png"
	cmd.Flags().StringVar(&path, "out", "", "write to this `path` instead of standard output")
	cmd.Flags().Var(choice([]string{"1", "2"}, func(chosen string) {
		scale, _ := strconv.Atoi(chosen)
		params.Scale = &scale
	}), "scale", "multiply the width and the height (default 1)")
	return cmd
}

func (a *app) saveScreenshot(shot wire.Screenshot, path string) error {
	if path == "" {
		_, err := a.stdout.Write(shot.PNG)
		return err
	}
	if err := os.WriteFile(path, shot.PNG, 0o666); err != nil {
		return fmt.Errorf("saving the screenshot: %w", err)
	}
	if a.json {
		return printJSON(a, struct {
			Out   string `json:"out"`
			Bytes int    `json:"bytes"`
		}{path, len(shot.PNG)})
	}
	var text plain
	text.line("wrote %s (%dx%d, %d bytes)", path, shot.Width, shot.Height, len(shot.PNG))
	_, err := text.WriteTo(a.stderr)
	return err
}
