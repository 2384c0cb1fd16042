package host

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"

	"roost/internal/vt"
	"roost/internal/workspace"
)

// BannerClicked is the tab of a banner that the terminal says was clicked.
type BannerClicked workspace.ID

// bannerID starts the id of an OSC 99 banner, which ends in its tab.
const bannerID = "i=roost-"

// Notify asks the terminal to show a tab's banner, in the one sequence that it
// is likeliest to know: with several, some terminals would show it twice.
func (h *Host) Notify(tab workspace.ID, title, body string) {
	title, body = vt.Printable(title), vt.Printable(strings.ReplaceAll(body, "\n", " "))
	var sequence string
	switch name := os.Getenv("TERM"); {
	case strings.Contains(name, "kitty") || os.Getenv("KITTY_WINDOW_ID") != "":
		encode := base64.StdEncoding.EncodeToString
		sequence = fmt.Sprintf("\x1b]99;%[1]s%[2]s:d=0:e=1:a=focus,report;%[3]s\x1b\\\x1b]99;%[1]s%[2]s:e=1:p=body;%[4]s\x1b\\",
			bannerID, tab, encode([]byte(title)), encode([]byte(body)))
	case strings.HasPrefix(name, "foot") || strings.HasPrefix(name, "rxvt") || strings.Contains(name, "ghostty") || os.Getenv("VTE_VERSION") != "":
		sequence = "\x1b]777;notify;" + strings.ReplaceAll(title, ";", ",") + ";" + body + "\x1b\\"
	default:
		// Text that began with a number would be one of ConEmu's commands.
		sequence = "\x1b]9;" + strings.TrimSuffix("Roost: "+title+": "+body, ": ") + "\a"
	}
	if os.Getenv("TMUX") != "" {
		sequence = "\x1bPtmux;" + strings.ReplaceAll(sequence, "\x1b", "\x1b\x1b") + "\x1b\\"
	}
	h.buf = append(h.buf, sequence...)
}

// oscEvent reads the body of an OSC from the terminal.
func oscEvent(body string) Event {
	report, aboutBanner := strings.CutPrefix(body, "99;"+bannerID)
	if !aboutBanner {
		return colorReply(body)
	}
	id, _, _ := strings.Cut(report, ";")
	if tab, err := workspace.ParseRef(id); err == nil {
		return BannerClicked(tab)
	}
	return nil
}
