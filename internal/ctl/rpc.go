package ctl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) rpc() *cobra.Command {
	cmd := a.verb("rpc <OP> [PARAMS]", "Call any op by name, and print its result", func(_ *cobra.Command, args []string) error {
		params, err := a.rpcParams(args[1:])
		if err != nil {
			return err
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		result, err := s.Do(args[0], params)
		if err != nil {
			return err
		}
		return a.printRaw(result)
	})
	cmd.Args = cobra.RangeArgs(1, 2)
	cmd.Long = cmd.Short + ".\nPARAMS is a JSON object, or - to read one from standard input."
	cmd.Example = `  roostctl rpc tab.dump_resolved '{"tab_id":"4"}'`
	return cmd
}

func (a *app) rpcParams(operands []string) (json.RawMessage, error) {
	if len(operands) == 0 {
		return json.RawMessage("{}"), nil
	}
	params := []byte(operands[0])
	if operands[0] == "-" {
		var err error
		if params, err = a.readRequestPart("the params"); err != nil {
			return nil, err
		}
	}
	if params = bytes.TrimSpace(params); !json.Valid(params) || params[0] != '{' {
		return nil, fail(codeUsage, "the params must be one JSON object, not %.40q", params)
	}
	return params, nil
}

// readRequestPart reads standard input, up to what one request can hold.
func (a *app) readRequestPart(what string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(a.stdin, wire.MaxLine+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", what, err)
	}
	if len(data) > wire.MaxLine {
		return nil, wire.Errorf(wire.FrameTooLarge, "a request may have %d bytes at most", wire.MaxLine)
	}
	return data, nil
}
