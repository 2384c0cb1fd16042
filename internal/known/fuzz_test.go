package known

import (
	"slices"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/sys"
)

func FuzzLoad(f *testing.F) {
	f.Add("[mine]\nname = 'Mine'\nprocess = a, b\nannounces = true\nwaiting-screen = ^Allow\\?\nidle-title = \"x\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		catalog, _ := Load(text)
		if catalog.Find(agent.SourceClaude) == nil || catalog.Find("") != nil || catalog.Find(agent.SourceManual) != nil {
			t.Fatalf("%d agents", len(catalog))
		}
		catalog[0].Appearance(text, text)
	})
}

func FuzzCommandLine(f *testing.F) {
	for _, line := range []string{
		"A=1 timeout 5 claude --model x --add-dir a b -- hi", "node /bin/codex -c a=b resume", "opencode --prompt=x; ls",
		"ssh -p 22 me@box", "mosh-client -# -p 1 box |", "docker compose exec -u me web sh", "-bash --rcfile x",
	} {
		f.Add(line)
	}
	catalog, _ := Load("")
	f.Fuzz(func(t *testing.T, line string) {
		if source := catalog.Launches(line); source != "" && catalog.Find(source) == nil {
			t.Fatalf("it launches %q", source)
		}
		args := strings.Split(line, " ")
		job := []sys.Process{{PID: 2, Args: args}, {PID: 3, Args: args}}
		catalog.Describe(job)
		catalog.Sender(agent.SourceCodex, job, true)
		BareShell(job[:1])
		for _, source := range []string{agent.SourceClaude, agent.SourceCodex, agent.SourceOpenCode} {
			for _, word := range withoutPrompt(source, args) {
				if !slices.Contains(args, word) {
					t.Fatalf("%s would resume with %q", source, word)
				}
			}
		}
	})
}
