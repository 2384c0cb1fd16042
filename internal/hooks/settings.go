package hooks

import (
	"bytes"
	"encoding/json"
	"slices"

	"roost/internal/dotfile"
)

const hooksKey = "hooks"

// handler is one hook as the agents write it.
type handler struct {
	Type          string  `json:"type"`
	Command       string  `json:"command"`
	Timeout       *int64  `json:"timeout,omitempty"`
	Async         *bool   `json:"async,omitempty"`
	StatusMessage *string `json:"statusMessage,omitempty"`
	ContextLimit  *int64  `json:"additionalContextLimit,omitempty"`
}

type group struct {
	Hooks []handler `json:"hooks"`
}

// entry is a handler in its place.
type entry struct {
	handler
	event string
	path  dotfile.Path
}

// settings is a JSON file of hooks. Each event has an array of groups of
// handlers, or if the file is flat, of handlers.
type settings struct {
	*dotfile.JSON
	file *dotfile.File
	flat bool
}

func openSettings(path string, flat bool) (*settings, error) {
	file, err := dotfile.Read(path)
	if err != nil {
		return nil, err
	}
	doc, err := dotfile.ParseJSON(file)
	if err != nil {
		return nil, err
	}
	if err := doc.Expect(nil, dotfile.Object); err != nil {
		return nil, err
	}
	return &settings{doc, file, flat}, doc.Expect(dotfile.Path{hooksKey}, dotfile.Object)
}

// entries lists every handler, in the order of the file.
func (s *settings) entries() (all []entry) {
	for _, event := range s.Keys(dotfile.Path{hooksKey}) {
		lists := []dotfile.Path{{hooksKey, event}}
		if !s.flat {
			lists = nil
			for _, i := range s.Keys(dotfile.Path{hooksKey, event}) {
				lists = append(lists, dotfile.Path{hooksKey, event, i, hooksKey})
			}
		}
		for _, list := range lists {
			for _, i := range s.Keys(list) {
				e := entry{event: event, path: list.Key(i)}
				_ = json.Unmarshal(s.Raw(e.path), &e.handler) // a field of another type stays zero
				all = append(all, e)
			}
		}
	}
	return all
}

func (s *settings) entriesOf(a Agent) []entry {
	return slices.DeleteFunc(s.entries(), func(e entry) bool { return e.Command != a.Command() })
}

// holdsOnly reports whether the file has handlers that pass a test, and nothing else.
func (s *settings) holdsOnly(accept func(command string) bool) bool {
	all := s.entries()
	return len(all) > 0 && len(s.Keys(nil)) == 1 && !slices.ContainsFunc(all, func(e entry) bool { return !accept(e.Command) })
}

// survey notes what the file has for the agent.
func (s *settings) survey(a Agent, found *Findings) {
	found.Missing = slices.Clone(a.Events)
	for _, e := range s.entries() {
		switch {
		case e.Command == a.Command():
			found.Entries, found.Version = found.Entries+1, Version
		case !a.resembles(e.Command):
			continue
		case !slices.Contains(found.Modified, e.event):
			found.Modified = append(found.Modified, e.event)
		}
		// Beside an edited handler, one of ours would report each event twice.
		found.Missing = slices.DeleteFunc(found.Missing, func(event string) bool { return event == e.event })
	}
}

// addMissing appends a handler to each event that has none.
func (s *settings) addMissing(a Agent, r *record, p *plan, handlerFor func(Agent, string) handler) error {
	s.survey(a, &p.Findings)
	if s.file.Exists && len(bytes.Trim(s.file.Text, "\ufeff \t\r\n")) == 0 {
		r.WasBlank = new(string(s.file.Text))
	}
	r.noteEmpty(s, nil)
	r.noteEmpty(s, dotfile.Path{hooksKey})
	if s.flat && s.Kind(dotfile.Path{"version"}) == dotfile.Absent {
		s.Add(nil, "version", json.RawMessage("1"))
		r.AddedVersion = true
	}
	if s.Kind(dotfile.Path{hooksKey}) == dotfile.Absent {
		s.Add(nil, hooksKey, json.RawMessage("{}"))
	}
	for _, event := range p.Missing {
		list, h := dotfile.Path{hooksKey, event}, handlerFor(a, event)
		if err := s.Expect(list, dotfile.Array); err != nil {
			return err
		}
		r.noteEmpty(s, list)
		if s.Kind(list) == dotfile.Absent {
			s.Add(list.Parent(), event, json.RawMessage("[]"))
		}
		if s.flat {
			s.Add(list, "", dotfile.Compact(h))
		} else {
			s.Add(list, "", dotfile.Compact(group{[]handler{h}}))
		}
	}
	p.write(s.file, s.Bytes())
	return nil
}

func (r *record) noteEmpty(s *settings, path dotfile.Path) {
	if s.Kind(path) != dotfile.Absent && len(s.Keys(path)) == 0 {
		r.WasEmpty[path.String()] = string(s.Raw(path))
	}
}

// removeOurs takes out the agent's handlers, and the containers that this empties.
func (s *settings) removeOurs(a Agent, r *record, p *plan) {
	s.survey(a, &p.Findings)
	ours := s.entriesOf(a)
	if len(ours) == 0 {
		return
	}
	if r.AddedVersion && len(ours) == len(s.entries()) && string(s.Raw(dotfile.Path{"version"})) == "1" {
		s.Remove(dotfile.Path{"version"})
	}
	for _, e := range slices.Backward(ours) {
		s.removeAndPrune(e.path, r)
	}
	text, bare := s.Bytes(), len(s.Keys(nil)) == 0
	if bare && r.WasBlank != nil {
		text = []byte(*r.WasBlank)
	}
	p.leave(s.file, text, bare, r)
}

func (s *settings) removeAndPrune(path dotfile.Path, r *record) {
	const groupDepth = 3
	for len(path) > 0 {
		s.Remove(path)
		if path = path.Parent(); len(s.Keys(path)) > 0 {
			return
		}
		if before := json.RawMessage(r.WasEmpty[path.String()]); json.Valid(before) {
			s.Replace(path, before)
			return
		}
		if len(path) == groupDepth+1 && len(s.Keys(path.Parent())) > 1 {
			return // the group has the user's keys, and is not valid without its list
		}
	}
}
