// Plugin is a to-do list that every script and agent in a Roost session shares.
// It answers todo.add, todo.list and todo.clear, and keeps a count in the status bar.
//
//	go run ./examples/plugin &
//	echo '{"cmd":"todo.add","text":"rebase on main"}' | nc -U "$BOO_SOCK"
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
)

// message is any line of the protocol, with the keys that this plugin uses.
type message struct {
	Cmd       string `json:"cmd,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	ID        string `json:"id,omitempty"`
	Text      string `json:"text,omitempty"`

	// RequestID is on a request that the session passes on, and goes back on its answer.
	RequestID json.RawMessage `json:"request_id,omitempty"`
	OK        *bool           `json:"ok,omitempty"`
	Error     string          `json:"error,omitempty"`
	Items     []string        `json:"items,omitzero"`
}

func main() {
	conn, err := net.Dial("unix", os.Getenv("BOO_SOCK"))
	if err != nil {
		log.Fatalf("run this in a Roost tab: %v", err)
	}
	in, out := json.NewDecoder(conn), json.NewEncoder(conn)
	send := func(m message) {
		if err := out.Encode(m); err != nil {
			log.Fatal(err)
		}
	}
	send(message{Cmd: "plugin.register", Namespace: "todo"})

	list := todo{items: []string{}}
	for {
		var line message
		switch err := in.Decode(&line); {
		case line.RequestID != nil:
			send(list.answer(line))
			send(message{Cmd: "statusbar.set", ID: "todo", Text: fmt.Sprint(len(list.items), " to do")})
		case err != nil:
			return // the session has stopped
		case line.Error != "": // the reply to a request of our own
			log.Fatal(line.Error)
		}
	}
}

type todo struct{ items []string }

func (t *todo) answer(request message) message {
	reply := message{RequestID: request.RequestID}
	switch {
	case request.Cmd == "todo.add" && request.Text != "":
		t.items = append(t.items, request.Text)
	case request.Cmd == "todo.clear":
		t.items = []string{}
	case request.Cmd != "todo.list":
		reply.Error = "expected todo.add with a text, todo.list or todo.clear"
	}
	reply.OK, reply.Items = new(reply.Error == ""), t.items
	return reply
}
