package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"roost/internal/config"
)

// FuzzLoad also sets a key, which must change that setting and no other.
func FuzzLoad(f *testing.F) {
	f.Add("theme = nord # cold\nscrollback_lines=5\r\nfont-size = 12.5\nagent-hooks = claude, codex\nkeybind = ctrl+a = new_tab\n")
	f.Add("\ufeffcommand = label=\"a \\\" b\" run='make' hold=yes env=A=b\nprovider = label=x run=y timeout=5 limit=9\nleader = 'ctrl+#'")
	f.Add("\xff\xfe")
	f.Add("theme = a\ntheme\u00a0= b")
	path := filepath.Join(f.TempDir(), "config.conf")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		before := config.Load(path)
		if before.ScrollbackLines < 0 || !(before.FontSize >= config.MinFontSize && before.FontSize <= config.MaxFontSize) {
			t.Fatalf("%+v", before)
		}
		if err := config.Set(path, "theme", "chosen"); err != nil {
			if !strings.Contains(err.Error(), "not UTF-8") {
				t.Fatal(err)
			}
			return
		}
		after := config.Load(path)
		if before.Theme = (config.Setting{Value: "chosen", Line: after.Theme.Line}); !reflect.DeepEqual(before, after) {
			t.Fatalf("have %+v\nwant %+v", after, before)
		}
	})
}
