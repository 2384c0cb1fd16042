package vt

import (
	"encoding/base64"
	"strconv"
	"strings"
)

const (
	maxTitleBytes     = 1024
	maxLinkBytes      = 2048
	maxClipboardBytes = 256 << 10
)

// osc performs an operating system command. Replies end as the query did.
func (t *Terminal) osc(text, terminator string) {
	command, body, _ := strings.Cut(text, ";")
	switch command {
	case "0", "2":
		t.setTitle(Printable(body[:min(len(body), maxTitleBytes)]))
	case "7":
		t.emit(Effect{Kind: EffectDirectory, Text: body})
	case "8":
		t.cur.extra.Link = link(body)
	case "9":
		// Numbers up to 12 are ConEmu's commands, such as progress, not messages.
		number, _, _ := strings.Cut(body, ";")
		if n, err := strconv.Atoi(number); body != "" && (err != nil || n < 1 || n > 12) {
			t.emit(Effect{Kind: EffectNotify, Text: body})
		}
	case "99":
		t.notify(body, terminator)
	case "777":
		if message, ok := strings.CutPrefix(body, "notify;"); ok {
			title, rest, _ := strings.Cut(message, ";")
			t.emit(Effect{EffectNotify, title, rest})
		}
	case "22":
		t.setPointer(body)
	case "52":
		// A read ("?") is not base64, so it is never answered.
		selection, encoded, _ := strings.Cut(body, ";")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if err == nil && len(data) > 0 && len(data) <= maxClipboardBytes {
			t.emit(Effect{EffectClipboard, selection, string(data)})
		}
	case "133":
		t.mark(body)
		t.emit(Effect{Kind: EffectMark, Text: body})
	case "633":
		if line, ok := strings.CutPrefix(body, "E;"); ok {
			line, _, _ = strings.Cut(line, ";")
			t.emit(Effect{Kind: EffectCommand, Text: strings.NewReplacer(`\\`, `\`, `\x3b`, ";", `\x0a`, "\n").Replace(line)})
		}
	case "7501":
		if body == "?" {
			t.reply("\x1b]7501;?\x1b\\")
		} else {
			t.emit(Effect{Kind: EffectStatus, Text: body})
		}
	case "4", "10", "11", "12":
		t.setOrReportColors(command, strings.Split(body, ";"), terminator)
	case "104", "110", "111", "112":
		t.resetColors(command, body)
	}
}

func (t *Terminal) setTitle(title string) {
	t.title = strings.Clone(title)
	t.emit(Effect{Kind: EffectTitle, Text: t.title})
}

// link returns the body of OSC 8 in printable ASCII, or "" if it ends a link.
func link(body string) string {
	if _, uri, _ := strings.Cut(body, ";"); uri == "" {
		return ""
	}
	var escaped []byte
	for _, b := range []byte(body[:min(len(body), maxLinkBytes+1)]) {
		if b >= del {
			escaped = append(escaped, '%', "0123456789ABCDEF"[b>>4], "0123456789ABCDEF"[b&15])
		} else {
			escaped = append(escaped, b)
		}
	}
	if len(escaped) > maxLinkBytes {
		return ""
	}
	return string(escaped)
}
