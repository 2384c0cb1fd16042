package remote

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPulse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, pings, dead := NewPulse(strings.NewReader("answers")), 0, false
		go func() { dead = p.Watch(context.Background(), func() { pings++ }, func() {}) != nil }()
		answer := func() { _, _ = p.Read(make([]byte, 1)) }
		after := func(wait time.Duration, wantPings int, wantQuiet, wantDead bool) {
			t.Helper()
			time.Sleep(wait)
			if synctest.Wait(); pings != wantPings || p.Quiet() != wantQuiet || dead != wantDead {
				t.Errorf("%d pings, quiet %t, dead %t; want %d, %t, %t", pings, p.Quiet(), dead, wantPings, wantQuiet, wantDead)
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
