package hooks

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"roost/internal/dotfile"
)

// codex keeps handlers in hooks.json, and in config.toml the hashes without
// which it asks the user to review them.
type codex struct{}

type codexConfig struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// codexFiles is both of Codex's files under edit.
type codexFiles struct {
	hooks  *settings
	file   *dotfile.File
	config *dotfile.TOML
	before codexConfig
	// keyPrefixes start the trust keys of the handlers in hooks.json.
	keyPrefixes []string
}

func hooksFlag() dotfile.Path { return dotfile.Path{"features", "hooks"} }

func hashAt(key string) dotfile.Path { return dotfile.Path{"hooks", "state", key, "trusted_hash"} }

func codexHandler(a Agent, event string) handler {
	h := plainHandler(a, event)
	h.Async = new(false)
	if isBrief(event) {
		*h.Timeout = briefSeconds
	}
	return h
}

func openCodex(a Agent) (c codexFiles, err error) {
	if c.hooks, err = openSettings(a.Files[0], false); err != nil {
		return c, err
	}
	if c.file, err = dotfile.Read(a.Files[1]); err != nil {
		return c, err
	}
	if c.config, err = dotfile.ParseTOML(c.file, &c.before); err != nil {
		return c, err
	}
	// Whether Codex resolves a link to its folder depends on how it is started, so both names get keys.
	c.keyPrefixes = []string{a.Files[0] + ":"}
	resolved, err := filepath.EvalSymlinks(a.Dir)
	if resolved != a.Dir {
		c.keyPrefixes = append(c.keyPrefixes, filepath.Join(resolved, filepath.Base(a.Files[0]))+":")
	}
	return c, err
}

// trust is the key and the hash of a handler.
type trust struct{ event, key, hash string }

func (c *codexFiles) trustOf(a Agent) (all []trust) {
	for _, e := range c.hooks.entriesOf(a) {
		groupPath, index := e.path.Parent().Parent(), e.path[len(e.path)-1]
		var matcher *string
		_ = json.Unmarshal(c.hooks.Raw(groupPath.Key("matcher")), &matcher) // most groups have none
		place := snakeCase(e.event) + ":" + groupPath[len(groupPath)-1] + ":" + index
		for _, prefix := range c.keyPrefixes {
			all = append(all, trust{e.event, prefix + place, trustHash(e.event, matcher, e.handler)})
		}
	}
	return all
}

// dropHashes deletes the hashes of Roost's handlers, wherever those once stood, but for some keys.
func (c *codexFiles) dropHashes(a Agent, ours, keep []trust) {
	for _, event := range a.Events {
		ours = append(slices.Clip(ours), trust{hash: trustHash(event, nil, codexHandler(a, event))})
	}
	for key, state := range c.before.Hooks.State {
		if slices.ContainsFunc(c.keyPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) &&
			slices.ContainsFunc(ours, func(t trust) bool { return t.hash == state.TrustedHash }) &&
			!slices.ContainsFunc(keep, func(t trust) bool { return t.key == key }) {
			c.config.Delete(hashAt(key))
			c.config.Prune(hashAt(key).Parent())
		}
	}
}

func (codex) wire(a Agent, r *record, p *plan) error {
	c, err := openCodex(a)
	if err != nil {
		return err
	}
	if err := c.hooks.addMissing(a, r, p, codexHandler); err != nil {
		return err
	}
	wanted := c.trustOf(a)
	if len(wanted) == 0 {
		return nil
	}
	was := "absent"
	if flag := c.before.Features.Hooks; flag != nil {
		was = strconv.FormatBool(*flag)
		if !*flag {
			p.Disabled = "features.hooks"
		}
	}
	if r.CodexFlag == "" {
		r.CodexFlag, r.HadFeaturesTable = was, c.config.HasHeader(hooksFlag().Parent())
	}
	c.config.Set(hooksFlag(), "true")
	c.dropHashes(a, wanted, wanted)
	for _, t := range wanted {
		if c.before.Hooks.State[t.key].TrustedHash != t.hash {
			p.Untrusted = slices.Compact(append(p.Untrusted, t.event))
			c.config.Set(hashAt(t.key), dotfile.Quote(t.hash))
		}
	}
	p.write(c.file, c.config.Bytes())
	return dotfile.DecodeTOML(c.config, &codexConfig{})
}

func (codex) unwire(a Agent, r *record, p *plan) error {
	c, err := openCodex(a)
	if err != nil {
		return err
	}
	c.dropHashes(a, c.trustOf(a), nil)
	c.hooks.removeOurs(a, r, p)
	if flag := c.before.Features.Hooks; flag != nil && *flag && !c.othersRemain() {
		switch r.CodexFlag {
		case "false":
			c.config.Set(hooksFlag(), "false")
		case "absent":
			c.config.Delete(hooksFlag())
			if !r.HadFeaturesTable {
				c.config.Prune(hooksFlag().Parent())
			}
		}
	}
	text := c.config.Bytes()
	p.leave(c.file, text, len(bytes.TrimSpace(text)) == 0, r)
	return dotfile.DecodeTOML(c.config, &codexConfig{})
}

// othersRemain reports whether either file still has a hook that needs the flag.
func (c *codexFiles) othersRemain() bool {
	isEvent := func(key string) bool { return key != "state" }
	return len(c.hooks.entries()) > 0 || slices.ContainsFunc(c.config.Keys(dotfile.Path{hooksKey}), isEvent)
}
