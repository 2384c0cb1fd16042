package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
)

// caller is the agent that the server works for.
type caller struct{ socket, token, pane, cwd string }

// fields is a flat JSON object: a tool's arguments, a request or a reply.
type fields map[string]json.RawMessage

func encode[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value) // only text and booleans get here
	return raw
}

// text is the string under a key, or "".
func (f fields) text(key string) (text string) {
	_ = json.Unmarshal(f[key], &text)
	return text
}

// fill gives an absent key a text, if there is one to give.
func (f fields) fill(key, text string) {
	if f[key] == nil && text != "" {
		f[key] = encode(text)
	}
}

// only returns those of the keys that f has.
func (f fields) only(keys ...string) fields {
	kept := fields{}
	for _, key := range keys {
		if f[key] != nil {
			kept[key] = f[key]
		}
	}
	return kept
}

// String is the object for a model to read: indented, and with sorted keys at every depth.
func (f fields) String() string {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(encode(f)))
	decoder.UseNumber() // updated_at must come back to the session as it left
	_ = decoder.Decode(&tree)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(tree)
	return strings.TrimSuffix(text.String(), "\n")
}

// These texts are the protocol's, which callers match.
//
//nolint:staticcheck // they are sentences
var (
	errNoReply     = errors.New("no reply from Boo")
	errTypeIntoOwn = errors.New("Refusing to type into your own pane.")
	errCloseOwn    = errors.New("Refusing to close your own pane.")
)

// send makes one request on a connection of its own, so that a wait holds up no other call.
func (c caller) send(ctx context.Context, cmd string, request fields) (fields, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.socket)
	if err != nil {
		return nil, fmt.Errorf("Boo is not running (no socket at %s).", c.socket) //nolint:staticcheck // as above
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	request.fill("cmd", cmd)
	request.fill("token", c.token)
	_, _ = conn.Write(append(encode(request), '\n')) // the session may have refused it midway, and said why
	line, _ := bufio.NewReader(conn).ReadBytes('\n')
	var reply fields
	if json.Unmarshal(line, &reply) != nil {
		return nil, errNoReply
	}
	if string(reply["ok"]) != "true" {
		return nil, errors.New(reply.text("error"))
	}
	delete(reply, "ok")
	return reply, nil
}
