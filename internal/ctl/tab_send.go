package ctl

import (
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) tabSend() *cobra.Command {
	var (
		text, encoded string
		raw           bool
	)
	cmd := a.tabVerb("send", "Type bytes into a tab", func(cmd *cobra.Command, tab wire.ID) (err error) {
		var data []byte
		switch {
		case cmd.Flags().Changed("bytes-base64"):
			if data, err = base64.StdEncoding.DecodeString(encoded); err != nil {
				return badArguments(cmd, "--bytes-base64: %v", err)
			}
		case raw:
			data = []byte(text)
		default:
			data = unescape(text)
		}
		return perform(a, wire.TabWrite, wire.TabDataParams{TabID: tab, Data: data}, nil)
	})
	cmd.Example = `  roostctl tab send --tab 5 --bytes 'make test\n'` + "\n" + `  roostctl tab send --tab 5 --bytes '\x03'`
	cmd.Flags().StringVar(&text, "bytes", "", `the text, with the escapes \n \r \t \0 \\ \" \' and \xHH`)
	cmd.Flags().StringVar(&encoded, "bytes-base64", "", "the bytes, in base64")
	cmd.Flags().BoolVar(&raw, "raw", false, "leave the backslashes of --bytes alone")
	requireOneOf(cmd, "bytes", "bytes-base64")
	return cmd
}

func unescape(text string) []byte {
	data := make([]byte, 0, len(text))
	for text != "" {
		b, width := firstByte(text)
		data, text = append(data, b), text[width:]
	}
	return data
}

// firstByte decodes the start of text. A backslash that starts no escape stands for itself.
func firstByte(text string) (b byte, width int) {
	const letters, meanings = `nrt0\"'`, "\n\r\t\x00\\\"'"
	if text[0] != '\\' || len(text) < 2 {
		return text[0], 1
	}
	if i := strings.IndexByte(letters, text[1]); i >= 0 {
		return meanings[i], 2
	}
	if text[1] == 'x' && len(text) >= 4 {
		if n, err := strconv.ParseUint(text[2:4], 16, 8); err == nil {
			return byte(n), 4
		}
	}
	return text[0], 1
}
