package window

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"roost/internal/config"
)

// binding is a chord, pressed directly or after the leader.
type binding struct {
	chord
	afterLeader bool
}

// keymap says what keys do.
type keymap struct {
	leaders []chord
	actions map[binding]*action
	order   []binding // as they were bound, so the user's come last
}

func newKeymap(settings *config.Config) keymap {
	k := keymap{actions: map[binding]*action{}}
	for i := range actions {
		for _, key := range actions[i].keys {
			if err := k.bind(key, actions[i].id); err != nil {
				panic(err) // the table is ours
			}
		}
	}
	for _, setting := range settings.Keybinds {
		err := errors.New(`expected "key = action"`)
		if i := strings.LastIndex(setting.Value, "="); i > 0 {
			err = k.bind(setting.Value[:i], strings.ToLower(strings.TrimSpace(setting.Value[i+1:])))
		}
		if err != nil {
			settings.Reject(setting.Line, fmt.Errorf("keybind: %w", err))
		}
	}
	var err error
	if k.leaders, err = parseLeaders(settings.Leaders.Value); err != nil {
		settings.Reject(settings.Leaders.Line, fmt.Errorf("leader: %w", err))
		k.leaders, _ = parseLeaders(config.DefaultLeaders)
	}
	return k
}

func parseLeaders(list string) (leaders []chord, err error) {
	for text := range strings.SplitSeq(list, ",") {
		c, err := parseChord(text)
		if err != nil {
			return nil, err
		}
		leaders = append(leaders, c)
	}
	return leaders, nil
}

var leaderPrefix = regexp.MustCompile(`(?i)^leader[\s+]`)

func (k *keymap) bind(key, id string) (err error) {
	var b binding
	if prefix := leaderPrefix.FindString(key); prefix != "" {
		b.afterLeader, key = true, key[len(prefix):]
	}
	if b.chord, err = parseChord(key); err != nil {
		return err
	}
	switch a := actionNamed(id); {
	case id == "unbind":
		delete(k.actions, b)
	case a == nil:
		return fmt.Errorf("there is no action %.40q", id)
	default:
		k.actions[b], k.order = a, append(k.order, b)
	}
	return nil
}

// bindingFor returns the latest binding of an action, of the kind that accept allows.
func (k *keymap) bindingFor(id string, accept func(binding) bool) (binding, bool) {
	for _, b := range slices.Backward(k.order) {
		if a := k.actions[b]; a != nil && a.id == id && accept(b) {
			return b, true
		}
	}
	return binding{}, false
}

func (k *keymap) leaderName() string { return k.leaders[0].String() }

// describe spells the keys of an action, or returns "" if it has none.
func (k *keymap) describe(id string) string {
	switch b, bound := k.bindingFor(id, func(binding) bool { return true }); {
	case !bound:
		return ""
	case b.afterLeader:
		return k.leaderName() + " " + b.String()
	default:
		return b.String()
	}
}
