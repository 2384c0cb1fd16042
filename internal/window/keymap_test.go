package window

import (
	"testing"

	"roost/internal/config"
)

// FuzzKeymap checks that a key which help shows can be copied into config.conf.
func FuzzKeymap(f *testing.F) {
	f.Add("leader ctrl+shift+bracketleft = new_tab", config.DefaultLeaders)
	f.Add("Alt + F12 = unbind", "super+É, pgdn")
	f.Fuzz(func(t *testing.T, keybind, leaders string) {
		k := newKeymap(&config.Config{Keybinds: []config.Setting{{Value: keybind}}, Leaders: config.Setting{Value: leaders}})
		for _, c := range []chord{k.leaders[0], k.order[len(k.order)-1].chord} {
			if again, err := parseChord(c.String()); err != nil || again.String() != c.String() {
				t.Fatalf("%s reads as %s (%v)", c, again, err)
			}
		}
	})
}
