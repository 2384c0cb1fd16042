//go:build linux

package survival_test

import (
	"fmt"
	"os"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// The samples are what Roost 0.1.0 wrote. A new format gets new ones beside them.
func TestTheFilesOfVersion1Open(t *testing.T) {
	h := newHome(t)
	roosttest.Equal(t, "copying", os.CopyFS(h.Path(stateDir), os.DirFS("testdata/version1")), nil)
	r := startQuiet(h)
	roosttest.JSON(h.Ctl("rpc", "tab.list")).Expect(t, `{"projects":[
		{"name":"café","tabs":[{"id":"3","title":"build","pane_id":"2"},{"id":"4","pane_id":"5","is_active":true}]},
		{"name":"fix login","tabs":[{"id":"8"}]}]}`)

	var want []string
	for n := range 3000 {
		want = append(want, fmt.Sprintf("line %d red 日本語 é", n+1))
	}
	roosttest.Equal(t, "the scrollback", r.Lines(3)[:len(want)], want)
	styled := roosttest.Must(r.Conn, wire.TabTail, wire.TabTailParams{TabID: 3, Styled: true})
	roosttest.Equal(t, "the colours", roosttest.Contains(styled.VT, "31mred"), nil)
}
