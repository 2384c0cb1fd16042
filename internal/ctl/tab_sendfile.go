package ctl

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

// sendFileParams stands in for the op's own, as the tab may be a host's.
type sendFileParams struct {
	Ref   string   `json:"tab"`
	Paths []string `json:"paths"`
}

func (a *app) tabSendFile() *cobra.Command {
	cmd := a.verb("send-file PATH...", "Paste the paths of files into a tab, escaped for a shell", func(cmd *cobra.Command, args []string) error {
		ref, err := namedRef(cmd)
		if err != nil {
			return err
		}
		params := sendFileParams{Ref: ref}
		for _, name := range args {
			path, err := canonical(name)
			if err != nil {
				return fail(codeFailed, "cannot send %s: %v", name, err)
			}
			params.Paths = append(params.Paths, path)
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		patience := scaled(time.Minute + time.Duration(len(args))*5*time.Minute)
		s.deadline = time.Now().Add(patience)
		err = performOn(a, s, wire.Op[sendFileParams, wire.TabSendFileResult](wire.TabSendFile), params,
			func(out *plain, result wire.TabSendFileResult) { out.line("%s", result.Pasted) })
		if call, late := errors.AsType[overdue](err); late {
			return fail(codeConnection, "%v within %s; the paste may still land", call, patience)
		}
		return err
	})
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.Example = "  roostctl tab send-file --tab 5 shot.png notes.pdf"
	cmd.Flags().String(tabFlag, "", "the tab's `id`")
	require(cmd, tabFlag)
	return cmd
}

func canonical(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return path, err
}
