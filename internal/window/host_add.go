package window

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"roost/internal/remote"
	"roost/internal/vt"
)

// hostForm is the Add Host dialog.
type hostForm struct {
	inert
	target, label field
	onLabel       bool
	problem       string
	// stopChecking is set while the target is being tried.
	stopChecking context.CancelFunc
}

func (w *Window) openAddHost() { w.setOverlay(&hostForm{}) }

func (f *hostForm) draw(w *Window) {
	const indent = 9
	w.dismissOutside()
	note, style := "An SSH destination (box, me@box, ssh://me@box:2222), the path of a session's socket, or localhost.", w.mutedOnPanel()
	if f.stopChecking != nil {
		note = "Checking…"
	} else if f.problem != "" {
		note, style = "! "+f.problem, style.WithFg(w.theme.Waiting)
	}
	lines := wrap(note, min(dialogWidth, w.cols)-4)
	inside := w.box(w.centered(dialogWidth, max(2, len(lines))+7), "Add a host")
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	for i, input := range []*field{&f.target, &f.label} {
		w.print(x, y+i, end, []string{"Target", "Label"}[i], w.mutedOnPanel())
		w.onClick(strip(x, y+i, end), func() { f.onLabel, w.stale = i == 1, true })
		if input == f.current() {
			w.print(x+indent-2, y+i, end, "›", vt.NewStyle(w.theme.Accent, w.theme.Panel, 0))
			input.draw(w, strip(x+indent, y+i, end), w.theme.Panel)
		} else {
			w.print(x+indent, y+i, end, input.String(), vt.NewStyle(0, w.theme.Panel, 0))
		}
	}
	if f.label.String() == "" {
		w.print(x+indent, y+1, end, labelFor(f.target.String()), w.mutedOnPanel())
	}
	for i, line := range lines[:max(0, min(len(lines), inside.Dy()-4))] {
		w.print(x, y+3+i, end, line, style)
	}
	x = w.button(x, inside.Max.Y-1, end, "Enter", "Add & Connect", func() { f.submit(w) })
	w.button(x, inside.Max.Y-1, end, "Esc", "Cancel", func() { w.setOverlay(nil) })
}

// labelFor is the label of a host whose own was left empty.
func labelFor(text string) string {
	target, err := remote.Classify(text)
	if err != nil {
		return ""
	} else if target.Kind == remote.Socket {
		return strings.TrimSuffix(filepath.Base(target.Address), ".sock")
	} else if address, err := url.Parse(target.Address); err == nil && address.Host != "" {
		return address.Hostname()
	}
	return target.Address[strings.LastIndexByte(target.Address, '@')+1:]
}

func (f *hostForm) current() *field {
	if f.onLabel {
		return &f.label
	}
	return &f.target
}

func (f *hostForm) key(w *Window, k vt.Key) {
	switch {
	case cancels(k):
		w.setOverlay(nil)
	case f.stopChecking != nil:
	case accepts(k):
		f.submit(w)
	case k.Code == vt.KeyTab || k.Code == vt.KeyUp || k.Code == vt.KeyDown:
		f.onLabel = !f.onLabel
	default:
		f.current().key(k)
	}
}

func (f *hostForm) paste(_ *Window, text string) {
	if f.stopChecking == nil {
		f.current().insert(text)
	}
}

func (f *hostForm) closed(*Window) {
	if f.stopChecking != nil {
		f.stopChecking()
	}
}

// submit saves a host that answers, or that connecting will offer to make answer.
func (f *hostForm) submit(w *Window) {
	text := f.target.String()
	label := cmp.Or(strings.TrimSpace(f.label.String()), labelFor(text))
	target, badTarget := remote.Classify(text)
	saved, unread := w.savedHosts().List()
	w.stale = true
	if f.stopChecking != nil {
		return
	} else if err := cmp.Or(badTarget, unread, remote.CheckLabel(label, saved)); err != nil {
		f.problem, f.onLabel = explain(err), badTarget == nil
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	f.stopChecking = cancel
	w.background(func() {
		defer cancel()
		var err error
		w.unlocked(func() { err = remote.Verify(ctx, target) })
		f.stopChecking, w.stale = nil, true
		if w.overlay != f {
			return
		}
		if err != nil && target.Kind == remote.SSH {
			if failure := remote.AsFailure(err); failure.Cause == remote.NoSession || failure.Curable() {
				err = nil
			}
		}
		var l *link
		if err == nil {
			l, err = w.addHost(label, text)
		}
		if err != nil {
			f.problem = "Not added: " + explain(err)
			return
		}
		w.setOverlay(nil)
		w.connectHost(l, true)
		if l.isSelf() {
			w.say("%s is this machine, whose projects are listed already.", l.label)
		}
	})
}
