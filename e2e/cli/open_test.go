package cli

import (
	"sync"
	"testing"

	"roost/internal/roosttest"
)

func TestOpenOutlastsTheProjectThatItFound(t *testing.T) {
	h := roosttest.NewHome(t)
	h.StartQuiet()
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for range 8 { // each tab closes at once, and may take the project with it
				if out, err := h.Command("roostctl", "--target", "session", "open", "--project", "brief", "--", "true").CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		})
	}
	callers.Wait()
}
