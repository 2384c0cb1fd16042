package window

import (
	"fmt"
	"path/filepath"
	"strings"

	"roost/internal/upload"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
)

const noticeUpload = "upload"

// uploadQuestion does not take Enter for a yes. A path may be pasted to be run,
// with Enter right behind it, and the host may have put it on the clipboard.
type uploadQuestion struct{ *confirmation }

func (q uploadQuestion) key(w *Window, k vt.Key) {
	if accepts(k) {
		w.closeAnd(q.other.do)
	} else {
		q.confirmation.key(w, k)
	}
}

// offerUpload asks about a paste into a host's tab that names files of this
// machine, as a drop does, and reports whether it has.
func (w *Window) offerUpload(v *view, text string) bool {
	l := v.link
	if l.host == nil || l.socket == nil {
		return false
	}
	paths := upload.Dropped(text)
	choice, err := upload.Choose(paths, upload.MaxFile)
	if err != nil {
		for _, file := range choice.Skipped {
			if file.Reason == wire.SkipOverCap {
				w.warn(noticeAction, fmt.Sprintf("%s is over %d MiB, so only its path was pasted.", filepath.Base(file.Path), upload.MaxFile>>20))
			}
		}
		return false
	}
	detail := "The tab gets the path of a copy on " + l.label + ".\n\n" + strings.Join(choice.Paths, "\n")
	if len(choice.Skipped) > 0 {
		detail += "\n\nLeft out: " + choice.Refusals()
	}
	w.setOverlay(uploadQuestion{&confirmation{
		kind: "upload", title: "Upload " + words.Count(len(choice.Paths), "file") + " to " + l.label + "?", detail: detail, verb: "Upload",
		do: func() {
			w.background(func() {
				if _, err := w.sendFiles(wire.TabSendFileParams{Tab: v.tab, Paths: choice.Paths}); err != nil {
					w.warn(noticeSession, "Nothing was pasted: "+explain(err))
				}
			})
		},
		other: &alternative{"Enter", "Paste as text", func() {
			if w.views[v.tab] == v && w.tabs[v.tab] != nil {
				w.pasteIn(v, text)
			}
		}},
	}})
	return true
}

// sendFiles pastes nothing unless every file has arrived whole. Drops on one
// host are pasted in the order in which they were made.
func (w *Window) sendFiles(p wire.TabSendFileParams) (result wire.TabSendFileResult, err error) {
	l := w.linkOf(p.Tab)
	if l == w.local {
		return request(w, wire.TabSendFile, p)
	} else if w.tabs[p.Tab] == nil {
		return result, wire.Errorf(wire.NotFound, "no connected host has a tab %s", p.Tab)
	} else if l.socket == nil {
		return result, wire.Errorf(wire.HostUnavailable, "%s is not connected", l.label)
	}
	choice, err := upload.Choose(p.Paths, upload.MaxFile)
	if err != nil {
		return result, err
	}
	h, ctx, target := l.host, l.host.connected, l.host.target
	previous, done := h.uploaded, make(chan struct{})
	h.uploaded = done
	defer close(done)
	w.unlocked(func() {
		if previous != nil {
			<-previous
		}
		result.Uploads, err = upload.Send(ctx, target, choice, func(i int) {
			w.update(func() {
				text := fmt.Sprintf("Uploading %s to %s (%d of %d)…", filepath.Base(choice.Paths[i]), l.label, i+1, len(choice.Paths))
				w.post(&notice{text: text, source: noticeUpload})
			})
		})
	})
	w.retract(noticeUpload)
	if err != nil {
		return result, err
	}
	var paths []string
	for _, file := range result.Uploads {
		paths = append(paths, file.Path)
	}
	result.Pasted, result.Skipped = strings.Join(paths, " "), choice.Skipped
	_, err = request(w, wire.TabSendFile, wire.TabSendFileParams{Tab: p.Tab, Paths: paths})
	return result, err
}
