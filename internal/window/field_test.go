package window

import (
	"testing"

	"roost/internal/host"
	"roost/internal/vt"
)

func TestAFieldIsEditedWithAShellsKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"x":                    "x",
		"\x7f":                 "",
		"\x05!":                "~/né dir!",
		"\x01\x1b[C\x1b[3~x":   "~xné dir",
		"\x1b[D\x02\x0b":       "~/né d",
		"\x05\x17\x17":         "~/",
		"\x1b[D\x15\x7f\x04\t": "",
		"\x1b[H\x1bx漢":         "漢~/né dir",
	} {
		f := field{}
		f.set("~/né dir")
		f.fresh = true
		for _, event := range new(host.Decoder).Feed([]byte(keys)) {
			f.key(event.(vt.Key))
		}
		if f.String() != want {
			t.Errorf("%q: have %q, want %q", keys, &f, want)
		}
	}
}
