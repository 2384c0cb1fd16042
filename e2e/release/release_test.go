// Package release_test installs Roost in each way that a user can, and uses it outside the checkout.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/version"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

func inCheckout(t *testing.T, env []string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = roosttest.Root(), append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

func expect(t *testing.T, output, text string) {
	t.Helper()
	if err := roosttest.Contains(output, text); err != nil {
		t.Error(err)
	}
}

// use opens the window, runs a command in a tab and a workflow, with only the programs in bin.
func use(t *testing.T, bin string) *roosttest.Home {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "PATH="+bin+":/usr/bin:/bin", "ROSCOE_PORT=0")
	t.Cleanup(func() { h.Run(filepath.Join(bin, "roscoe"), "serve", "--stop") })
	for _, program := range []string{"roost", "roost-session", "roostctl", "roscoe"} {
		expect(t, h.Run(filepath.Join(bin, program), "--version"), program+" "+version.Number)
	}
	h.Write("hello.workflow.yaml", "id: hello\ninitial: done\nstates:\n  done: {type: end, output: '{{ 6 * 7 }}'}\n")
	window := h.Terminal(100, 30, "exec "+bin+"/roost")
	window.WaitText("$")
	window.Type("roostctl set-title --title installed && roscoe run hello.workflow.yaml --json\r")
	window.WaitText("completed")
	expect(t, h.Ctl("tab", "list"), "installed")
	return h
}

func TestGoInstall(t *testing.T) {
	bin := t.TempDir()
	inCheckout(t, []string{"GOBIN=" + bin, "CGO_ENABLED=0"}, "go", "install", "./cmd/...")
	use(t, bin)
}

func TestPackages(t *testing.T) {
	dpkg, man, dir := roosttest.Need(t, "dpkg-deb"), roosttest.Need(t, "man"), t.TempDir()
	// Without -trimpath it need not compile every library again.
	inCheckout(t, []string{"DIST_BUILD_FLAGS="}, "packaging/build", dir, "linux/"+runtime.GOARCH)
	name := filepath.Join(dir, "roost-"+version.Number+"-linux-"+runtime.GOARCH)
	inCheckout(t, nil, "tar", "-C", dir, "-xzf", name+".tar.gz")
	inCheckout(t, nil, dpkg, "-x", filepath.Join(dir, "roost_"+version.Number+"_"+runtime.GOARCH+".deb"), dir)
	for kind, prefix := range map[string]string{"archive": name, "deb": dir + "/usr"} {
		t.Run(kind, func(t *testing.T) {
			h := use(t, prefix+"/bin")
			expect(t, h.Run(man, "-M", prefix+"/share/man", "roostctl"), "roostctl task merge")
			expect(t, h.Run(man, "-M", prefix+"/share/man", "roscoe"), "--spending-cap")
			completed := h.Run("/bin/bash", "-c", `. "$1"; COMP_LINE='roostctl ses' COMP_POINT=12; _roostctl roostctl ses; echo "$COMPREPLY"`,
				"bash", prefix+"/share/bash-completion/completions/roostctl")
			roosttest.Equal(t, "the completion", strings.TrimSpace(completed), "session")
			expect(t, h.Run("/bin/cat", prefix+"/share/doc/roost/THIRD-PARTY"), "github.com/spf13/cobra")
		})
	}
}
