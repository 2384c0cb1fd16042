package banner

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTerminalNotifierGetsTheTextAsText(t *testing.T) {
	dir := t.TempDir()
	for name, script := range map[string]string{"terminal-notifier": `printf '%s\n' "$@" >>"$0.args"`, "roostctl": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("__CFBundleIdentifier", "com.apple.Terminal")
	n := newNotifier(dir+"/terminal-notifier", "/a b/roost.sock")
	if err := n.show(Banner{Tab: 7, Title: "-execute", Body: "[1] $(date)"}); err != nil {
		t.Fatal(err)
	}
	n.withdraw(7)
	roostctl := dir + `/roostctl --socket /a\ b/roost.sock`
	want := "-title\n\\-execute\n-message\n\\[1] $(date)\n-group\nroost-7\n" +
		"-execute\n" + roostctl + " tab focus --tab 7 && " + roostctl + " rpc app.activate\n" +
		"-activate\ncom.apple.Terminal\n-remove\nroost-7\n"
	if have, err := os.ReadFile(dir + "/terminal-notifier.args"); string(have) != want {
		t.Errorf("have %q, %v\nwant %q", have, err, want)
	}
}
