package hooks

import (
	"bytes"
	_ "embed"
	"strconv"

	"roost/internal/dotfile"
)

const (
	handlerSeconds  = 10
	disableAllHooks = "disableAllHooks"
)

func plainHandler(a Agent, _ string) handler {
	return handler{Type: "command", Command: a.Command(), Timeout: new(int64(handlerSeconds))}
}

// merged keeps Roost's handlers among the user's own settings.
type merged struct{ flat bool }

func (m merged) wire(a Agent, r *record, p *plan) error {
	s, err := openSettings(a.Files[0], m.flat)
	if err != nil {
		return err
	}
	if string(s.Raw(dotfile.Path{disableAllHooks})) == "true" {
		p.Disabled = disableAllHooks
	}
	return s.addMissing(a, r, p, plainHandler)
}

func (m merged) unwire(a Agent, r *record, p *plan) error {
	s, err := openSettings(a.Files[0], m.flat)
	if err == nil {
		s.removeOurs(a, r, p)
	}
	return err
}

func foreign(path string) error {
	return &dotfile.FormatError{Path: path, Problem: "it has content that Roost did not write"}
}

// ownFile is a file of handlers that is Roost's alone.
type ownFile struct{}

func (ownFile) open(a Agent) (*settings, error) {
	s, err := openSettings(a.Files[0], false)
	if err == nil && s.file.Exists && !s.holdsOnly(func(command string) bool { return command == a.Command() }) {
		return nil, foreign(s.file.Path)
	}
	return s, err
}

func (o ownFile) wire(a Agent, r *record, p *plan) error {
	s, err := o.open(a)
	if err != nil {
		return err
	}
	return s.addMissing(a, r, p, plainHandler)
}

func (o ownFile) unwire(a Agent, _ *record, p *plan) error {
	s, err := o.open(a)
	if err == nil && s.file.Exists {
		p.remove(s.file)
	}
	return err
}

//go:embed opencode.js
var pluginBody string

const pluginHeading = "// managed by roost — agent hooks, integration version "

// plugin is a script that is Roost's alone.
type plugin struct{}

func (plugin) open(a Agent, p *plan) (*dotfile.File, error) {
	file, err := dotfile.Read(a.Files[0])
	if err != nil || !file.Exists {
		return file, err
	}
	line, _, _ := bytes.Cut(file.Text, []byte("\n"))
	number, ours := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\r")), []byte(pluginHeading))
	version, err := strconv.ParseUint(string(number), 10, 31)
	if !ours || err != nil {
		return nil, foreign(file.Path)
	}
	p.Entries, p.Version = 1, int(version)
	return file, nil
}

func (pl plugin) wire(a Agent, _ *record, p *plan) error {
	file, err := pl.open(a, p)
	if err == nil {
		p.write(file, []byte(pluginHeading+strconv.Itoa(Version)+"\n"+pluginBody))
	}
	return err
}

func (pl plugin) unwire(a Agent, _ *record, p *plan) error {
	file, err := pl.open(a, p)
	if err == nil && file.Exists {
		p.remove(file)
	}
	return err
}
