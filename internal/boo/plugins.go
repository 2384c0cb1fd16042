package boo

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"roost/internal/wire"
)

const (
	pluginPatience   = 30 * time.Second
	maxNamespaces    = 256
	maxNamespaceSize = 64
)

func init() { commands["plugin.register"] = (*request).registerPlugin }

// plugins is under the server's lock.
type plugins struct {
	owners  map[string]*Conn // by namespace
	asked   map[wire.ID]pluginCall
	lastAsk wire.ID
}

// pluginCall is a request that a plugin has yet to answer.
type pluginCall struct {
	plugin *Conn
	answer chan []byte // closed if the plugin goes first
}

func (p *plugins) servedBy(c *Conn) bool {
	return slices.Contains(slices.Collect(maps.Values(p.owners)), c)
}

func (p *plugins) drop(c *Conn) {
	maps.DeleteFunc(p.owners, func(_ string, owner *Conn) bool { return owner == c })
	for id, call := range p.asked {
		if call.plugin == c {
			close(call.answer)
			delete(p.asked, id)
		}
	}
}

func (r *request) registerPlugin() ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p, namespace := &r.plugins, r.Namespace.Value
	switch owner := p.owners[namespace]; {
	case namespace == "":
		return nil, errors.New("missing namespace")
	case len(namespace) > maxNamespaceSize || strings.ContainsAny(namespace, ". \t\r\n"):
		return nil, fmt.Errorf("a namespace has at most %d bytes, and no dot or space", maxNamespaceSize)
	case commands[namespace] != nil || namespace == "statusbar" || namespace == "plugin" || owner != nil && owner != r.Conn:
		return nil, fmt.Errorf("namespace is taken: %s", namespace)
	case len(p.owners) >= maxNamespaces:
		return nil, fmt.Errorf("there are %d namespaces, which is the most that there can be", maxNamespaces)
	case p.owners == nil:
		p.owners, p.asked = map[string]*Conn{}, map[wire.ID]pluginCall{}
	}
	p.owners[namespace] = r.Conn
	r.send([]byte(`{"ok":true}` + "\n")) // before its first request can come
	return nil, nil
}

// askPlugin passes on a request, less its token, and passes back the answer.
func (c *Conn) askPlugin(name string, line []byte) {
	namespace, _, _ := strings.Cut(name, ".")
	c.mu.Lock()
	p, call := &c.plugins, pluginCall{c.plugins.owners[namespace], make(chan []byte, 1)}
	p.lastAsk++
	id := p.lastAsk
	if call.plugin != nil && call.plugin != c {
		p.asked[id] = call
	}
	c.mu.Unlock()
	switch call.plugin {
	case nil:
		c.Refuse(fmt.Errorf("unknown command: %.200s", name))
		return
	case c:
		c.Refuse(errors.New("a plugin cannot answer on the connection that waits for it"))
		return
	}
	fields := fieldsOf(line)
	fields["request_id"] = json.RawMessage(`"` + id.String() + `"`)
	delete(fields, "token")
	call.plugin.send(encode(fields))
	select {
	case answer, answered := <-call.answer:
		if answered {
			c.send(answer)
			return
		}
	case <-c.closing:
	case <-time.After(pluginPatience):
	}
	c.mu.Lock()
	delete(p.asked, id)
	c.mu.Unlock()
	c.Refuse(fmt.Errorf("the plugin %s did not answer", namespace))
}

// deliverAnswer drops an answer that comes too late.
func (c *Conn) deliverAnswer(id wire.ID, line []byte) {
	fields := fieldsOf(line)
	delete(fields, "request_id")
	c.mu.Lock()
	defer c.mu.Unlock()
	if call := c.plugins.asked[id]; call.plugin == c {
		delete(c.plugins.asked, id)
		call.answer <- encode(fields)
	}
}

// fieldsOf splits a line that has been read as an object once already.
func fieldsOf(line []byte) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(line, &fields)
	return fields
}
