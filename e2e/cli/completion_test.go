package cli

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestCompletionInRealShells(t *testing.T) {
	for _, shell := range []struct{ name, file, setup string }{
		{"bash", ".bashrc", `PS1='ready> '; eval "$(roostctl completion bash)"`},
		{"zsh", ".zshrc", `PS1='ready> '; autoload -U compinit; compinit -u; source <(roostctl completion zsh)`},
		{"fish", ".config/fish/config.fish", "set fish_autosuggestion_enabled 0; function fish_prompt; echo -n 'ready> '; end; roostctl completion fish | source"},
	} {
		t.Run(shell.name, func(t *testing.T) {
			t.Parallel()
			h := roosttest.NewHome(t)
			h.Env = append(h.Env, "SHELL="+roosttest.Need(t, shell.name))
			h.Write(shell.file, shell.setup+"\n")
			h.Write(".local/share/fish/generated_completions/.keep", "") // or fish reads every manual page
			h.Write(".cache/fish/generated_completions/.keep", "")
			h.Write("picture.png", "")
			c := h.Start()
			tab := c.Active()
			project := c.Tab(tab).ProjectID
			roosttest.Must(c, wire.ProjectRename, wire.ProjectName{ProjectID: project, Name: "two words"})
			c.WaitText(tab, "ready>")
			for _, step := range [][2]string{
				{"tab prom", "tab prompt"},
				{"tab prompt --act", "tab prompt --activity-timeout"},
				{"tab close --tab ", "tab close --tab " + tab.String()},
				{"project delete --id ", "project delete --id " + project.String()},
				{"tab open --project-id ", "tab open --project-id " + project.String()},
				{"open --project tw", `open --project two\ words`},
				{"wait --state=nee", "wait --state=needs_input"},
				{"tab send-file pic", "tab send-file picture.png"},
			} {
				c.Type(tab, "\x15roostctl "+step[0]+"\t")
				c.WaitText(tab, "roostctl "+step[1])
			}
		})
	}
}
