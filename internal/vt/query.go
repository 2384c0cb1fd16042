package vt

import (
	"encoding/hex"
	"fmt"
	"strings"

	"roost/internal/version"
)

const (
	primaryAttributes = "\x1b[?62;22;52c" // a VT220 with colour and a clipboard
	// Vim turns on SGR mouse reports from this version number up.
	secondaryAttributes = "\x1b[>1;277;0c"
	versionReport       = "\x1bP>|Roost(" + version.Number + ")\x1b\\"

	// A tab has no pixels, so programs that ask are told of a usual cell.
	cellWidth, cellHeight = 8, 16

	maxTitleStack = 10
)

func (t *Terminal) reply(text string) { t.replies = append(t.replies, text...) }

func (t *Terminal) replyf(format string, args ...any) {
	t.replies = fmt.Appendf(t.replies, format, args...)
}

// reportStatus is DSR.
func (t *Terminal) reportStatus(which int, private string) {
	switch {
	case which == 5 && private == "":
		t.reply("\x1b[0n")
	case which == 6:
		y := t.cur.y
		if t.cur.origin {
			y = max(0, y-t.top)
		}
		t.replyf("\x1b[%s%d;%dR", private, y+1, t.cur.x+1)
	case which == 996 && private != "":
		t.reportScheme()
	}
}

// reportMode is DECRQM.
func (t *Terminal) reportMode(number int, private bool) {
	const unknown, set, reset, alwaysSet = 0, 1, 2, 3
	mode, known := ansiModes[number]
	on, prefix := t.modes&mode != 0, ""
	if private {
		on, known = t.privateMode(number)
		prefix = "?"
	}
	state := unknown
	switch {
	case private && number == 2027:
		state = alwaysSet
	case on:
		state = set
	case known:
		state = reset
	}
	t.replyf("\x1b[%s%d;%d$y", prefix, number, state)
}

// windowOperation is XTWINOPS. The title is never reported: a file that is
// printed could use that to type a command.
func (t *Terminal) windowOperation(which int) {
	switch which {
	case 14:
		t.replyf("\x1b[4;%d;%dt", t.rows*cellHeight, t.cols*cellWidth)
	case 16:
		t.replyf("\x1b[6;%d;%dt", cellHeight, cellWidth)
	case 18:
		t.replyf("\x1b[8;%d;%dt", t.rows, t.cols)
	case 22:
		t.titleStack = append(t.titleStack[max(0, len(t.titleStack)+1-maxTitleStack):], t.title)
	case 23:
		if n := len(t.titleStack); n > 0 {
			t.setTitle(t.titleStack[n-1])
			t.titleStack = t.titleStack[:n-1]
		}
	}
}

// capabilities are the XTGETTCAP answers for what xterm-256color's entry lacks.
var capabilities = map[string]string{
	"TN": "xterm-256color", "Co": "256", "colors": "256", "RGB": "8/8/8", "Tc": "",
	"Smulx":  "\x1b[4:%p1%dm",
	"Setulc": "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm",
	"Ms":     "\x1b]52;%p1%s;%p2%s\a",
}

func (t *Terminal) dcs(body string) {
	if setting, ok := strings.CutPrefix(body, "$q"); ok {
		t.reportSetting(setting)
	} else if names, ok := strings.CutPrefix(body, "+q"); ok {
		for code := range strings.SplitSeq(names, ";") {
			name, err := hex.DecodeString(code)
			switch value, known := capabilities[string(name)]; {
			case err != nil || !known:
				t.reply("\x1bP0+r\x1b\\")
				return
			case value == "":
				t.replyf("\x1bP1+r%s\x1b\\", code)
			default:
				t.replyf("\x1bP1+r%s=%X\x1b\\", code, value)
			}
		}
	}
}

// reportSetting is DECRQSS.
func (t *Terminal) reportSetting(setting string) {
	switch setting {
	case "m":
		t.replyf("\x1bP1$r0%sm\x1b\\", AppendSGR(nil, Style{}, t.cur.pen, 0, t.cur.extra.UnderlineColor))
	case "r":
		t.replyf("\x1bP1$r%d;%dr\x1b\\", t.top+1, t.bottom)
	case " q":
		t.replyf("\x1bP1$r%d q\x1b\\", t.cursorShape)
	default:
		t.reply("\x1bP0$r\x1b\\")
	}
}
