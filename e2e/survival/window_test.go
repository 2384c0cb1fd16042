//go:build linux

package survival_test

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestAWindowReconnectsAndOffersTheUpgrade(t *testing.T) {
	h := newHome(t)
	r := start(h)
	window := h.Window(100, 30)
	window.Type("name=kept\r")
	r.WaitText(r.Active(), "name=kept\n$")
	r.killSession()
	window.Type("echo $name once\r")
	window.WaitText("kept once")

	install(h, binaryFile, roosttest.Bin("roost-session"))
	r.killSession()
	window.WaitText("Upgrade the session?")
	id := r.identity().SessionID
	window.Press("y")
	r.until("the next session", func() bool { return r.identity().SessionID != id })
	roosttest.Equal(t, "on the new binary", r.runsBinaryOnDisk(), true)
	window.Type("echo $name twice\r")
	window.WaitText("kept twice")
	h.Run("roostctl", "identify") // through the window's socket
}

func TestInProcessEndsTheSessionWithItsLastWindow(t *testing.T) {
	h := newHome(t)
	h.Write(configFile, "local-backend = in-process\n")
	first, last := h.Window(100, 30), h.Window(100, 30)
	r := rig{h.Dial(), h}
	identity := roosttest.Must(r.Conn, wire.Identify, wire.IdentifyParams{})
	roosttest.Equal(t, "the back end", []string{identity.LocalBackend, identity.LocalSessionSocket}, []string{"in-process", ""})
	p, quit := r.run(""), r.run("")
	first.Close()
	r.upgrade()
	r.Type(quit.id, "\x04")
	last.WaitText("pid ")
	p.checkAlive()
	last.WaitText(r.Lines(p.id)[1])
	session, keeper := r.Daemons()
	last.Close()
	r.waitGone(session, keeper, p.pid)
	r = start(h)
	roosttest.Equal(t, "restored: the running tab, and the one that quit", []bool{r.Tab(p.id) != nil, r.Tab(quit.id) != nil}, []bool{true, false})
}
