package window_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"roost/internal/provider"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

const menuProvider = `#!/bin/sh
# @roost.label: Fruit
# @roost.title: Pick a fruit
case $1:$ROOST_SELECTED_ID in
list:) cat >request; echo '{"placeholder": "Ripe ones", "items": [
	{"id": "note", "title": "A note", "actionable": false}, {"id": "apple", "title": "Apple", "subtitle": "red"}]}' ;;
activate:apple) echo '[{"id": "peel", "title": "Peel"}]' ;;
activate:peel) "$ROOST_ROOSTCTL" set-title --tab "$ROOST_ACTIVE_TAB_ID" --title peeled; echo "[main 1a2b] done" ;;
esac
`

func TestAProviderListsOpensSubmenusAndActs(t *testing.T) {
	d := newDesk(t)
	d.Type(leader + "e")
	d.waitRows("provider:none")
	d.home.Write(".config/roost/providers/fruit.sh", menuProvider)
	d.Type(escape + leader + "efru\r")
	d.waitRows("note", "apple")
	d.WaitText("Pick a fruit")
	d.WaitText("Ripe ones")
	var request provider.Request
	if text, _ := os.ReadFile(d.home.Path("request")); json.Unmarshal(text, &request) != nil {
		t.Fatalf("the provider read %q", text)
	}
	tab := d.session.Tab(d.tab)
	roosttest.Equal(t, "the request", request, provider.Request{
		Version: 1, Phase: "list", Query: "fru", Socket: request.Socket,
		Tab: provider.Tab{ID: tab.ID, ProjectID: tab.ProjectID, Cwd: tab.Cwd, Title: tab.Title},
	})

	d.Type("\r" + down + "\r")
	d.waitRows("peel")
	d.Type(escape)
	d.waitRows("note", "apple")
	d.activate("apple")
	roosttest.Equal(t, "open after acting", d.activate("peel").Open, false)
	d.WaitText("peeled")
}

func TestAProviderThatMisbehavesGivesAnErrorRow(t *testing.T) {
	cases := []struct{ run, says string }{
		{"sleep 600; :", "no answer within 1s"},
		{"echo early; echo broken >&2; exit 3", "exit status 3: broken"},
		{"kill -9 $$;", "killed"},
		{"no-such-program", "not found"},
		{"echo rubbish;", "not a JSON list"},
		{`printf '\377\376\033[2J';`, "not a JSON list"},
		{`echo '[{\"id\": \"a\",';`, "not a JSON list"},
		{`echo '[{\"id\": \"a\"}]';`, "item 1 lacks an id or a title"},
		{"yes;", "more than 8 MiB"},
	}
	var config []string
	for i, c := range cases {
		config = append(config, fmt.Sprintf(`provider = label=p%d timeout=%d run="%s"`, i, min(1+59*i, 60), c.run))
	}
	d := openDesk(bashHome(t, config...), roosttest.HostOptions{})
	for i, c := range cases {
		must(d, wire.PaletteOpen, wire.PaletteOpenParams{Kind: "custom"})
		items := d.activate(fmt.Sprint("provider:", i)).Items
		if len(items) != 1 || items[0].ID != "provider:_error" || !strings.Contains(items[0].Title, c.says) {
			t.Fatalf("%s: want an error row with %q, have %+v", c.run, c.says, items)
		}
		d.WaitText("Failed: ")
	}
}

func TestAProviderGetsItsPhaseAndKeepsToItsLimit(t *testing.T) {
	h := bashHome(t, `provider = label=Command run="~/rows"`, `provider = label=Script limit=1 run="~/rows $1 | cat"`)
	h.Write("rows", "#!/bin/sh\n"+`printf '[{"id": "%s", "title": "A"}, {"id": "b", "title": "B"}]' "$*"`)
	d := openDesk(h, roosttest.HostOptions{})
	d.Type(leader + "e\r")
	d.waitRows("list", "b")
	d.Type(escape + down + "\r")
	d.waitRows("list", "provider:_overflow")
}

func TestLeavingAProviderThatHangsEndsIt(t *testing.T) {
	d := openDesk(bashHome(t, `provider = label=Slow timeout=60 run="echo $$ >slow; exec sleep 600"`), roosttest.HostOptions{})
	for _, leave := range []func(){func() { d.Type(escape + escape) }, d.Close} {
		d.home.Write("slow", "")
		d.Type(leader + "e\r")
		d.WaitText("Loading…")
		pid := d.pidIn("slow")
		leave()
		d.until("the provider's end", func() bool { return syscall.Kill(pid, 0) != nil })
	}
}
