package shell

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAShellReadsALineAsItsWords(t *testing.T) {
	words := []string{"", "plain", "two words", "it's", "a\nb\tc", "\\\n", "$HOME `id` ~ * é"}
	out, err := exec.Command("/bin/sh", "-c", `printf '%s|' `+Line(words)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("have %q, %v\nwant %q", out, err, want)
	}
}
