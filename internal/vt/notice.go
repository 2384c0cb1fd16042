package vt

import (
	"encoding/base64"
	"strings"
)

const (
	maxNoticeBytes   = 8 << 10 // of a title, and of a body
	maxNoticeIDBytes = 256
)

// notice is an OSC 99 notification whose last chunk has yet to come. Snapshots
// leave it out, so a crash between two chunks costs the first.
type notice struct {
	id          string
	title, body noticeText
}

type noticeText struct {
	text []byte
	// undecoded is the end of base64 that was cut in the middle of a group.
	undecoded string
}

func (n *noticeText) add(payload string, encoded bool) {
	data := []byte(payload)
	if encoded {
		payload = n.undecoded + payload
		whole := len(payload) &^ 3
		data, _ = base64.StdEncoding.DecodeString(payload[:whole]) // what precedes a bad byte still counts
		n.undecoded = strings.Clone(payload[whole:])
	}
	n.text = append(n.text, data[:min(len(data), maxNoticeBytes-len(n.text))]...)
}

func (n *noticeText) finish() string {
	unpadded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(n.undecoded, "="))
	return strings.ToValidUTF8(string(n.text)+string(unpadded), "")
}

// notify takes one chunk of kitty's desktop notification protocol.
func (t *Terminal) notify(chunk, terminator string) {
	metadata, payload, wellFormed := strings.Cut(chunk, ";")
	id, kind, done, encoded := "0", "title", true, false
	for pair := range strings.SplitSeq(metadata, ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "i":
			id = noticeID(value)
		case "p":
			kind = value
		case "d":
			done = value != "0"
		case "e":
			encoded = value == "1"
		}
	}
	if !wellFormed || kind == "close" || kind == "alive" {
		return
	}
	if kind == "?" {
		t.replyf("\x1b]99;i=%s:p=?;o=always:p=title,body%s", id, terminator)
		return
	}
	if t.notice.id != id {
		t.notice = notice{id: strings.Clone(id)}
	}
	switch kind {
	case "title":
		t.notice.title.add(payload, encoded)
	case "body":
		t.notice.body.add(payload, encoded)
	}
	if !done {
		return
	}
	title, body := t.notice.title.finish(), t.notice.body.finish()
	t.notice = (notice{})
	if title == "" {
		title, body = body, ""
	}
	if title != "" {
		t.emit(Effect{EffectNotify, title, body})
	}
}

// noticeID keeps only what an id may hold, as a reply types it back to the program.
func noticeID(id string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("_-+.", r) {
			return r
		}
		return -1
	}, id[:min(len(id), maxNoticeIDBytes)])
}
