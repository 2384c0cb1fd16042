package frame_test

import (
	"bytes"
	"slices"
	"testing"

	"roost/internal/frame"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// FuzzInput reads a window's stream, and encodes its keys and clicks in each protocol.
func FuzzInput(f *testing.F) {
	begin := func() []byte { return frame.BeginFor(nil, frame.KindKey, 1) }
	f.Add(slices.Concat(frame.End(frame.AppendKey(begin(), vt.Key{Code: 'a', Mods: vt.Ctrl, Text: "a"})),
		frame.End(frame.AppendKey(begin(), vt.Key{Code: vt.KeyF1})), frame.End(frame.AppendMouse(begin(), vt.Mouse{X: 300, Y: 2}))))
	var terminals []*vt.Terminal
	for _, modes := range []string{"\x1b[?1000h", "\x1b[>31u\x1b[?1003;1006h", "\x1b[>4;2m\x1b[?1;1002;1005h\x1b="} {
		terminals = append(terminals, vttest.Terminal(10, 4, modes))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		for reader := frame.NewReader(bytes.NewReader(stream)); ; {
			kind, body, err := reader.Next()
			if err != nil {
				return
			}
			var read bool
			if stream, read = bytes.CutPrefix(stream, frame.Message(kind, body)); !read {
				t.Fatalf("%q is not next in %q", body, stream)
			}
			_, event, _ := frame.SplitTab(body)
			key, _ := frame.ReadKey(event)
			mouse, _ := frame.ReadMouse(event)
			for _, term := range terminals {
				term.AppendMouse(term.AppendKey(nil, key), mouse)
			}
		}
	})
}
