package ctl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// plain is output for a person's terminal.
type plain struct{ bytes.Buffer }

// line adds one line. Any program can choose a title or a directory's name, so
// control characters are spelled out instead of being sent to the terminal.
func (p *plain) line(format string, args ...any) {
	for _, r := range fmt.Sprintf(format, args...) {
		if unicode.IsControl(r) {
			p.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			p.WriteRune(r)
		}
	}
	p.WriteByte('\n')
}

func (a *app) printLine(format string, args ...any) error {
	var text plain
	text.line(format, args...)
	_, err := text.WriteTo(a.stdout)
	return err
}

// printRaw prints a server's result with every key that it has, known to us or not.
func (a *app) printRaw(result json.RawMessage) error {
	var indented bytes.Buffer
	if err := json.Indent(&indented, result, "", "  "); err != nil {
		return fmt.Errorf("undecodable reply: %w", err)
	}
	indented.WriteByte('\n')
	_, err := indented.WriteTo(a.stdout)
	return err
}

// show prints a document of our own: as JSON under --json, else through describe.
func show[D any](a *app, document D, describe func(*plain, D)) error {
	if a.json {
		return printJSON(a, document)
	}
	var text plain
	describe(&text, document)
	_, err := text.WriteTo(a.stdout)
	return err
}

func printJSON[D any](a *app, document D) error {
	raw, err := json.Marshal(document)
	if err != nil {
		return err
	}
	return a.printRaw(raw)
}

// showResult is [show] for an op's result. A nil describe prints nothing.
func showResult[R any](a *app, raw json.RawMessage, describe func(*plain, R)) error {
	if a.json {
		return a.printRaw(raw)
	}
	if describe == nil {
		return nil
	}
	result, err := decode[R](raw)
	if err != nil {
		return err
	}
	return show(a, result, describe)
}

func decode[R any](raw json.RawMessage) (result R, err error) {
	if err := json.Unmarshal(raw, &result); err != nil {
		return result, fmt.Errorf("undecodable reply: %w", err)
	}
	return result, nil
}
