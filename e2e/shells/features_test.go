package shells

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestOnlyAShellsBuiltInPromptIsReplaced(t *testing.T) {
	for s, builtIn := range map[shell]string{bash: `\s-\v\$ `, zsh: "%m%# "} {
		for features, want := range map[string]string{"prompt": "replaced", "no-prompt": "kept"} {
			t.Run(s.name+"/"+features, func(t *testing.T) {
				t.Parallel()
				h := s.home(t, "PS1='"+builtIn+"' builtin_prompt=$PS1") // the system's start-up file may have set another
				h.Env = append(h.Env, "ROOST_SHELL_FEATURES="+features)
				h.Write("shop/file", "")
				c := h.Start()
				tab := tab{c, roosttest.Must(c, wire.TabOpen, wire.TabOpenParams{Cwd: h.Path("shop"), Cols: 200}).Tab.ID}
				tab.expect(`[[ $PS1 == "$builtin_prompt"* ]] && was=kept || was=replaced; echo "it was $was"`, "it was "+want)
				if want == "replaced" {
					c.WaitText(tab.id, "~/shop ")
				}
			})
		}
	}
}

func TestSSHSendsTheTerminalsName(t *testing.T) {
	roosttest.Need(t, "ssh")
	// With -G, ssh prints its settings and dials nothing.
	const sent = "(ssh -F /dev/null -G box | sed -n 's/^sendenv //p') end"
	eachShell(t, func(t *testing.T, s shell) {
		line, own := "echo sends: "+sent, "function ssh; echo sendenv mine; end"
		if s != fish {
			line, own = "echo sends: $"+sent, "ssh() { echo sendenv mine; }"
		}
		open(s.home(t, "")).expect(line, "sends: COLORTERM TERM_PROGRAM TERM_PROGRAM_VERSION end")
		open(s.home(t, own)).expect(line, "sends: mine end")
		off := s.home(t, "")
		off.Env = append(off.Env, "ROOST_SHELL_FEATURES=no-ssh-env")
		open(off).expect(line, "sends: end")
	})
}
