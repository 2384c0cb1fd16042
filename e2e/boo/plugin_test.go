package boo

import (
	"os/exec"
	"testing"

	"roost/internal/roosttest"
)

func TestTheExamplePlugin(t *testing.T) {
	s := newScene(t).openWindow()
	build := exec.Command("go", "build", "-o", s.home.Path("todo"), "./examples/plugin")
	build.Dir = roosttest.Root()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	pane := s.OK(`{"cmd":"split_pane","command":"./todo"}`).Text("pane_id")
	s.Await(`{"cmd":"todo.list"}`, `{"ok":true,"items":[],"request_id":"-"}`)

	s.typed(s.id(s.tab), `echo '{"cmd":"todo.add","text":"rebase on main"}' | nc -U "$BOO_SOCK"`).Expect(t, `{"items":["rebase on main"]}`)
	s.shows("1 to do")
	s.Fails("expected todo.add with a text, todo.list or todo.clear", `{"cmd":"todo.add","text":7}`)
	s.home.Boo().Do(`{"cmd":"plugin.register","namespace":"todo"}`).Expect(t, `{"ok":false}`)
	s.OK(`{"cmd":"todo.clear"}`).Expect(t, `{"items":[]}`)

	s.OK(`{"cmd":"close_pane","pane_id":%q}`, pane)
	s.Await(`{"cmd":"todo.list"}`, `{"ok":false,"error":"unknown command: todo.list"}`)
	s.hides("to do")
}

func TestAPluginAnswersInAnyOrderAndItsCallersOutliveIt(t *testing.T) {
	s := newScene(t)
	plugin, other := s.home.Boo(), s.home.Boo()
	plugin.OK(`{"cmd":"plugin.register","namespace":"x"}`)
	s.Send(`{"cmd":"x.first","n":1,"token":"secret"}`)
	first := plugin.Read().Expect(t, `{"cmd":"x.first","n":1,"token":"-"}`)
	other.Send(`{"cmd":"x.second"}`)
	plugin.Send(`{"request_id":%s,"answer":2}`, plugin.Read().At("request_id"))
	roosttest.Equal(t, "the answer, as it is", other.Read(), `{"answer":2}`)
	plugin.Send(`{"request_id":%s,"answer":1}`, first.At("request_id"))
	roosttest.Equal(t, "the answer, as it is", s.Read(), `{"answer":1}`)

	s.Send(`{"cmd":"x.last"}`)
	plugin.Read()
	plugin.Conn.Close()
	s.Read().Expect(t, `{"ok":false,"error":"*"}`)
}
