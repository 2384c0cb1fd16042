package format

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"go.yaml.in/yaml/v4"
)

// SettingsFile lies beside a folder of workflows.
const SettingsFile = "roscoe.yaml"

// Settings are what roscoe.yaml says. Zero is unset.
type Settings struct {
	Version     int `key:"version,positive"`
	Port        int `key:"port,positive"`
	SpendingCap Cap `key:"spending_cap"`
}

// Or fills each unset limit from another cap.
func (c Cap) Or(other Cap) Cap { return Cap{cmp.Or(c.USD, other.USD), cmp.Or(c.Tokens, other.Tokens)} }

// Settings reads the home's roscoe.yaml, with the repo's over it.
func (s Sources) Settings() (settings Settings, err error) {
	for _, dir := range []string{s.Global, s.Repo} {
		if dir == "" {
			continue
		}
		if err := settings.read(filepath.Join(filepath.Dir(dir), SettingsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return settings, err
		}
	}
	return settings, nil
}

func (s *Settings) read(path string) error {
	text, err := Sources{}.read(path)
	if err != nil {
		return err
	}
	d := &decoder{document: document{path: path}}
	if top := d.parse(text); top != nil && d.expect(top, yaml.MappingNode, SettingsFile) {
		d.object(pair{top, top}, SettingsFile, s)
		if s.Version > 1 {
			d.fault(at(d.find(top, "version").value), "this roscoe reads version 1 of the file", "upgrade roscoe")
		}
	}
	if len(d.faults) > 0 {
		return d.faults
	}
	return nil
}
