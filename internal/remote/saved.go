package remote

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"roost/internal/config"
	"roost/internal/dotfile"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	savedVersion = 1
	maxHosts     = 100
	maxLabel     = 64
)

// Saved is the path of the file of saved hosts, which all windows share.
type Saved string

// SavedIn returns the file's place.
func SavedIn(paths config.Paths) Saved { return Saved(filepath.Join(paths.State, "hosts.json")) }

type savedHosts struct {
	Version int `json:"version"`
	// LastNumber keeps a script's h3.7 from ever meaning another host.
	LastNumber int         `json:"last_number"`
	Hosts      []wire.Host `json:"hosts"`
}

// List reads the hosts.
func (s Saved) List() ([]wire.Host, error) {
	_, saved, err := s.read()
	return saved.Hosts, err
}

func (s Saved) read() (*dotfile.File, savedHosts, error) {
	saved := savedHosts{Version: savedVersion, Hosts: []wire.Host{}}
	file, err := dotfile.Read(string(s))
	if err != nil || !file.Exists {
		return file, saved, err
	}
	if err = json.Unmarshal([]byte(strings.TrimPrefix(string(file.Text), "\ufeff")), &saved); err == nil {
		err = saved.check()
	}
	if err != nil {
		return nil, savedHosts{}, fmt.Errorf("%s: %w", s, err)
	}
	return file, saved, nil
}

func (saved *savedHosts) check() error {
	if saved.Version != savedVersion {
		return fmt.Errorf("it has version %d, and this Roost reads %d", saved.Version, savedVersion)
	}
	for i, host := range saved.Hosts {
		twin := func(other wire.Host) bool { return other.ID == host.ID || other.Number == host.Number }
		if host.Number < 1 || host.Number > min(saved.LastNumber, workspace.MaxHost) || slices.ContainsFunc(saved.Hosts[:i], twin) {
			return fmt.Errorf("the id or number of %.40q is used twice or was never given out", host.Label)
		}
	}
	return nil
}

func (s Saved) edit(change func(*savedHosts) error) error {
	unlock, err := dotfile.Lock(string(s)+".lock", 2*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	file, saved, err := s.read()
	if err == nil {
		err = change(&saved)
	}
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	return file.Write(append(text, '\n'))
}

// CheckLabel says why a new host cannot have a label, which has been trimmed.
func CheckLabel(label string, hosts []wire.Host) error {
	switch {
	case label == "":
		return wire.Errorf(wire.InvalidParam, "a host needs a label")
	case utf8.RuneCountInString(label) > maxLabel || strings.ContainsFunc(label, unicode.IsControl):
		return wire.Errorf(wire.InvalidParam, "a label is at most %d characters, none of them a control character", maxLabel)
	case strings.EqualFold(label, "local"):
		return wire.Errorf(wire.InvalidParam, "%q is the label of this machine", label)
	case slices.ContainsFunc(hosts, func(host wire.Host) bool { return strings.EqualFold(host.Label, label) }):
		return wire.Errorf(wire.InvalidParam, "there is a host %q already", label)
	}
	return nil
}

// Add saves a host, and dials nothing. A target that cannot work is saved too:
// connecting says what is wrong with it.
func (s Saved) Add(label, target string) (wire.Host, error) {
	host := wire.Host{ID: fmt.Sprintf("%016x", rand.Uint64()), Label: strings.TrimSpace(label), Target: strings.TrimSpace(target)}
	err := s.edit(func(saved *savedHosts) error {
		if err := CheckLabel(host.Label, saved.Hosts); err != nil {
			return err
		} else if len(host.Target) > maxTarget {
			return wire.Errorf(wire.InvalidParam, "a target is at most %d bytes", maxTarget)
		} else if len(saved.Hosts) >= maxHosts || saved.LastNumber >= workspace.MaxHost {
			return wire.Errorf(wire.TooLarge, "at most %d hosts can be saved at once, and %d in all", maxHosts, workspace.MaxHost)
		}
		saved.LastNumber++
		host.Number = saved.LastNumber
		saved.Hosts = append(saved.Hosts, host)
		return nil
	})
	return host, err
}

// Remove forgets a host.
func (s Saved) Remove(id string) error {
	return s.edit(func(saved *savedHosts) error {
		saved.Hosts = slices.DeleteFunc(saved.Hosts, func(host wire.Host) bool { return host.ID == id })
		return nil
	})
}

// NoteConnected records when a host was last reached.
func (s Saved) NoteConnected(id string, at time.Time) error {
	return s.edit(func(saved *savedHosts) error {
		if i := slices.IndexFunc(saved.Hosts, func(host wire.Host) bool { return host.ID == id }); i >= 0 {
			saved.Hosts[i].LastConnected = at.UTC().Format(time.RFC3339)
		}
		return nil
	})
}
