package boo

import (
	"bytes"
	"encoding/json"
	"testing"

	"roost/internal/config"
	"roost/internal/wire"
)

// emptySession refuses every op, as one with no tab refuses most.
type emptySession struct{}

func (emptySession) Do(string, json.RawMessage) (json.RawMessage, error) {
	return nil, wire.Errorf(wire.NotFound, "nothing is there")
}

func FuzzEveryLineGetsOneReply(f *testing.F) {
	for name := range commands {
		f.Add([]byte(`{"cmd":"` + name + `","pane_id":7,"index":-1,"events":["*"],"text":"x","since":9,"namespace":"a"}`))
	}
	closing := make(chan struct{})
	close(closing)
	f.Fuzz(func(t *testing.T, line []byte) {
		var replies [][]byte
		send := func(reply []byte) { replies = append(replies, reply) }
		NewServer(config.Paths{}, closing).Connect(send, func(string, string) wire.Caller { return emptySession{} }).Handle(line)
		if len(replies) == 0 && bytes.Contains(bytes.ToLower(line), []byte("request_id")) {
			return // a plugin's answer gets none
		}
		if len(replies) != 1 || !json.Valid(replies[0]) || bytes.IndexByte(replies[0], '\n') != len(replies[0])-1 {
			t.Errorf("the replies are %q", replies)
		}
	})
}
