package window

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/desktop"
	"roost/internal/vt"
	"roost/internal/wire"
)

func (w *Window) openLinkAt(v *view, at vt.Position) bool {
	found := w.locate(v, wire.TargetLink, at, false)
	if found.Found {
		w.openLink(found.URL)
	}
	return found.Found
}

// safeToOpen refuses what a desktop would run rather than show. Any program
// can print a link, and its text need not be its address.
// A host's link may name no file here.
func safeToOpen(address string, local bool) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	if parsed.Scheme != "file" || !local {
		return slices.Contains([]string{"http", "https", "ftp", "mailto"}, parsed.Scheme)
	}
	info, err := os.Stat(parsed.Path)
	launcher := slices.Contains([]string{".desktop", ".app", ".command", ".terminal", ".jar"}, strings.ToLower(filepath.Ext(filepath.Clean(parsed.Path))))
	return err == nil && !launcher && (info.IsDir() || info.Mode()&0o111 == 0)
}

// openLink opens an address on this machine's desktop, or else copies it.
func (w *Window) openLink(address string) {
	cmd, seen := desktop.Opener(address)
	if !seen || !safeToOpen(address, w.front == w.local) || cmd.Start() != nil {
		w.copyTo(wire.ClipboardSystem, address)
		w.say("Copied, as it cannot be opened from here: %s", address)
		return
	}
	w.say("Opening %s", address)
	w.spawn(func() {
		if err := cmd.Wait(); err != nil {
			w.update(func() {
				w.copyTo(wire.ClipboardSystem, address)
				w.warn(noticeAction, fmt.Sprintf("%s failed (%v), so the link was copied.", cmd.Args[0], err))
			})
		}
	})
}

// openLinks offers the links on show, the lowest first.
func (w *Window) openLinks() {
	v := w.drawnView()
	if v == nil {
		return
	}
	var addresses []string
	var text []byte
	for y, row := range v.Lines {
		for x := range row.Len() {
			if _, address, _ := strings.Cut(row.Extra(row.Cell(x)).Link, ";"); address != "" {
				addresses = append(addresses, address)
			}
		}
		text = row.AppendText(text, 0, row.Len())
		if row.Flags&vt.Wrapped == 0 || y == len(v.Lines)-1 {
			for _, at := range vt.URLs(string(text)) {
				addresses = append(addresses, string(text[at[0]:at[1]]))
			}
			text = text[:0]
		}
	}
	var rows []paletteRow
	seen := map[string]bool{}
	for _, address := range slices.Backward(addresses) {
		if !seen[address] {
			seen[address] = true
			rows = append(rows, newRow(fmt.Sprint("link:", len(rows)), address, "", func() { w.openLink(address) }))
		}
	}
	w.openPalette(&paletteFrame{name: "links", title: "Open a link", rows: orElse(rows, "link:none", "There is no link on the screen")})
}
