package remote

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPulse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, pings, dead := NewPulse(strings.NewReader("answers")), new(atomic.Int64), new(atomic.Bool)
		go func() { dead.Store(p.Watch(context.Background(), func() { pings.Add(1) }, func() {}) != nil) }()
		answer := func() { _, _ = p.Read(make([]byte, 1)) }
		after := func(wait time.Duration, wantPings int64, wantQuiet, wantDead bool) {
			t.Helper()
			time.Sleep(wait)
			if synctest.Wait(); pings.Load() != wantPings || p.Quiet() != wantQuiet || dead.Load() != wantDead {
				t.Errorf("%d pings, quiet %t, dead %t; want %d, %t, %t", pings.Load(), p.Quiet(), dead.Load(), wantPings, wantQuiet, wantDead)
			}
		}
		p.Expect()
		answer()
		after(10*time.Second, 0, false, false)
		p.Expect() // a key with no echo
		after(pingAfter, 1, false, false)
		after(QuietAfter, 1, true, false)
		answer()
		after(0, 1, false, false)
		after(idlePing, 2, false, false)
		after(deadAfter, 2, true, true)
	})
}
