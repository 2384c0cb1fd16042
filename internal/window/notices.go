package window

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// notice is a line for the person, in the status bar.
type notice struct {
	text    string
	source  string
	warning bool
}

// Where a notice came from. Those from the first three stay until they are no longer true.
const (
	noticeLink    = "connection"
	noticeDisk    = "durability"
	noticeConfig  = "config"
	noticeSession = "session"
	noticeAction  = "action"
	noticeHooks   = "agent-hooks"
)

var noticeLasts = map[string]time.Duration{noticeAction: 4 * time.Second, noticeSession: 30 * time.Second, noticeHooks: 30 * time.Second}

// notice returns the latest notice, which covers the others until it goes.
func (w *Window) notice() notice {
	if len(w.posted) == 0 {
		return notice{}
	}
	return *w.posted[len(w.posted)-1]
}

func (w *Window) warn(source, text string) {
	w.post(&notice{strings.ReplaceAll(text, "\n", " "), source, true})
}

func (w *Window) say(format string, args ...any) {
	w.post(&notice{fmt.Sprintf(format, args...), noticeAction, false})
}

func (w *Window) post(n *notice) {
	w.retract(n.source)
	w.notices++
	w.posted, w.stale = append(w.posted, n), true
	if lasts := noticeLasts[n.source]; lasts > 0 {
		w.after(lasts, func() {
			if slices.Contains(w.posted, n) {
				w.retract(n.source)
			}
		})
	}
}

func (w *Window) retract(source string) {
	if i := slices.IndexFunc(w.posted, func(n *notice) bool { return n.source == source }); i >= 0 {
		w.notices++
		w.posted, w.stale = slices.Delete(w.posted, i, i+1), true
	}
}
