package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"roost/internal/config"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.conf")
	succeed(t, os.WriteFile(path, []byte(text), 0o640))
	return path
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, have, want T) {
	t.Helper()
	if !reflect.DeepEqual(have, want) {
		t.Errorf("%s:\nhave %+v\nwant %+v", what, have, want)
	}
}

const sample = `# Mine
theme = ember
theme = paper
font-family = Go Mono
font-size = 12.5
keybind = alt+j = new_tab
word-break-chars = _#
copy-on-select = clipboard
clipboard-write = deny
from-a-newer-version = anything
command = label="Say \"hi\"" run='echo "#1"' hold=true env="A=b c" env=D=e
provider = label=Hosts run="~/hosts" timeout=9
`

func TestEachKindOfSettingIsRead(t *testing.T) {
	want := config.Load(filepath.Join(t.TempDir(), "config.conf"))
	equal(t, "problems of a missing file", want.Problems, nil)
	want.Theme, want.FontFamily, want.FontSize = config.Setting{Value: "paper", Line: 3}, "Go Mono", 12.5
	want.Keybinds = []config.Setting{{Value: "alt+j = new_tab", Line: 6}}
	want.WordChars, want.CopyOnSelect, want.ClipboardWrite = "_#", config.CopyToBoth, false
	want.Commands = []config.Command{{Label: `Say "hi"`, Title: `Say "hi"`, Run: `echo "#1"`, Hold: true, Env: []string{"A=b c", "D=e"}}}
	want.Providers = []config.Provider{{Label: "Hosts", Run: "~/hosts", Timeout: 9 * time.Second, Limit: 100}}

	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(sample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"plain":         sample,
		"from Windows":  "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"with CR alone": strings.ReplaceAll(sample, "\n", "\r"),
		"UTF-16":        string(wide),
		"with comments": strings.ReplaceAll(sample, "\n", " # why\n"),
		"loosely typed": strings.NewReplacer(
			"theme = paper", "\tTheme=\"Paper\"", "Go Mono", `"Go Mono"`, "_#", `"_#"`, "alt+j = new_tab", `"alt+j = new_tab"`, "font-size", "font_size",
		).Replace(sample),
	} {
		equal(t, name, config.Load(write(t, text)), want)
	}
}

func TestABadLineIsReportedByNumberAndChangesNothing(t *testing.T) {
	for line, says := range map[string]string{
		"theme paper":                          `expected "key = value"`,
		"font-size = NaN":                      "not a number from 6 to 48",
		"scrollback-lines = -1":                "not a number from 0",
		"clipboard-write = maybe":              "not one of allow, deny",
		`command = label="x"`:                  "needs label",
		`command = label="x run="y"`:           "expected name=",
		`command = label=x run=y env=novalue`:  "not NAME=value",
		`provider = label=x run=y timeout=600`: "timeout:",
	} {
		const good = "link-modifier = ctrl\n"
		have, want := config.Load(write(t, good+line)), config.Load(write(t, good))
		if len(have.Problems) != 1 || !strings.HasPrefix(have.Problems[0], "config.conf:2: ") || !strings.Contains(have.Problems[0], says) {
			t.Errorf("%s: have %q, want %q", line, have.Problems, says)
		}
		equal(t, line,
			[]any{have.LinkModifier, have.FontSize, have.ScrollbackLines, have.ClipboardWrite, have.Commands, have.Providers},
			[]any{"ctrl", want.FontSize, want.ScrollbackLines, true, want.Commands, want.Providers})
	}
}

func TestAFileThatIsTooLargeIsRefused(t *testing.T) {
	c := config.Load(write(t, "theme = paper\n"+strings.Repeat("#\n", 1<<19)))
	if len(c.Problems) != 1 || !strings.Contains(c.Problems[0], "larger than 1 MiB") || c.Theme.Value != "" {
		t.Fatalf("have %q and the theme %q", c.Problems, c.Theme.Value)
	}
}
