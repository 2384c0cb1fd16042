package recipe

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"roost/internal/vt/vttest"
	"roost/internal/wire"
)

const shop = `{"name":"shop","folder":"~/src/café","layout":{"split":"down","ratio":0.7,
 "a":{"tabs":[{"command":"make run","cwd":"srv","env":{"MODE":"dev"}}]},"b":{}}}
`

func TestAFileReadsAlikeHoweverItWasSaved(t *testing.T) {
	want := &Recipe{Version: 1, Name: "shop", Folder: "~/src/café", Layout: &Node{
		Split: Down, Ratio: 0.7,
		A: &Node{Tabs: []Tab{{Command: "make run", Cwd: "srv", Env: map[string]string{"MODE": "dev"}}}},
		B: &Node{Tabs: []Tab{{}}},
	}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shop)
	for form, text := range map[string]string{
		"clean": shop, "CRLF": strings.ReplaceAll(shop, "\n", "\r\n\r\n"), "BOM": "\ufeff" + shop, "UTF-16": wide,
		"other case":       strings.NewReplacer("folder", "Folder", "down", "DOWN", "command", "Command").Replace(shop),
		"notes, and nulls": strings.NewReplacer(`"name"`, `"description":"x","name"`, `"b":{}`, `"b":{"tabs":null}`).Replace(shop),
	} {
		if have, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(have, want) {
			t.Errorf("%s: have %+v, %v", form, have, err)
		}
	}
}

func chain(splits int) string {
	return strings.Repeat(`{"split":"right","a":{},"b":`, splits) + "{}" + strings.Repeat("}", splits)
}

func withLayout(layout string) string { return `{"folder":"/","layout":` + layout + "}" }

var faults = map[string]string{
	``:                     "not JSON: line 1: unexpected end of JSON input",
	"{\n\"folder\": 1,\n}": "not JSON: line 3: invalid character '}' looking for beginning of object key string",
	"{\"name\":\"\xe9\"}":  "not UTF-8",
	`[]`:                   "must be an object",
	`{"layout":{}}`:        `missing "folder"`,
	`{"folder":"/"}`:       `missing "layout"`,
	`{"folder":7}`:         "folder: must be text in quotes",
	`{"version":2}`:        "it has version 2, and this Roost reads up to 1",

	`{"folder":"/","Folder":"/tmp"}`:                            `"folder" is there twice`,
	withLayout(`{"split":"down","a":{}}`):                       `layout: missing "b"`,
	withLayout(`{"a":{},"b":{}}`):                               `layout: missing "split"`,
	withLayout(`{"split":"left","a":{},"b":{}}`):                `layout.split: must be "right" or "down"`,
	withLayout(`{"split":"down","ratio":"1","a":{},"b":{}}`):    `layout.ratio: must be a number`,
	withLayout(`{"split":"down","tabs":[],"a":{},"b":{}}`):      `layout: a split has no "tabs"; put them in "a" or "b"`,
	withLayout(`{"command":"make"}`):                            `layout: unknown key "command"; expected split, ratio, a, b, tabs`,
	withLayout(`{"tabs":{}}`):                                   `layout.tabs: must be a list`,
	withLayout(`{"split":"down","a":{},"b":{"tabs":[{},"x"]}}`): `layout.b.tabs[1]: must be an object`,
	withLayout(`{"tabs":[{"env":{"PORT":80}}]}`):                `layout.tabs[0].env.PORT: must be text in quotes`,
	withLayout(`{"tabs":[{"env":{"A=":""}}]}`):                  `layout.tabs[0].env: "A=" cannot be a variable's name`,
	withLayout(`{"tabs":[{"cwd":"\u0000"}]}`):                   `layout.tabs[0].cwd: cannot have a NUL character`,

	withLayout(chain(MaxPanes)):                                       "it has more than 64 panes",
	withLayout(`{"tabs":[` + strings.Repeat("{},", MaxTabs) + `{}]}`): "it has more than 256 tabs",
}

func TestEachFaultIsNamedWithItsPlace(t *testing.T) {
	for text, want := range faults {
		if _, err := Parse([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("%.100s\nhave %v\nwant %s", text, err, want)
		}
	}
	if _, err := Parse([]byte(withLayout(chain(MaxPanes - 1)))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestRatiosAreClamped(t *testing.T) {
	for ratio, want := range map[string]float64{"-3": 0.1, "0": 0.1, "null": 0.5, "1e999": 0.9} {
		r, err := Parse([]byte(withLayout(`{"split":"right","a":{},"b":{},"ratio":` + ratio + "}")))
		if err != nil || r.Layout.Ratio != want {
			t.Errorf("%s: have %+v, %v", ratio, r, err)
		}
	}
}

func FuzzWhatParsesIsWrittenBackTheSame(f *testing.F) {
	f.Add([]byte(shop))
	for text := range faults {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := Parse(data)
		if err != nil || len(data) > MaxBytes/8 { // written out, it may pass the limit
			return
		}
		if second, err := Parse(first.Encode()); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%s\nbecame %+v, %v", first.Encode(), second, err)
		}
	})
}

func TestListSortsNaturallyAndExplainsBadFiles(t *testing.T) {
	book := Book{Home: t.TempDir()}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.MkdirAll(filepath.Join(book.dir(), "folder.json"), 0o700))
	for _, name := range []string{"web10.json", "Web2.json", "api.JSON", "web.json", ".hidden.json", "notes.txt"} {
		must(os.WriteFile(filepath.Join(book.dir(), name), []byte(shop), 0o600))
	}
	must(syscall.Mkfifo(filepath.Join(book.dir(), "x-pipe.json"), 0o600))
	must(os.WriteFile(filepath.Join(book.dir(), "y-large.json"), []byte(shop+strings.Repeat(" ", MaxBytes)), 0o600))

	listed, err := book.List()
	must(err)
	var have []string
	for _, recipe := range listed {
		have = append(have, strings.TrimSpace(recipe.Name+" "+recipe.Error))
	}
	want := []string{"api", "web", "Web2", "web10", "x-pipe it is not a regular file", "y-large it is larger than 1 MiB"}
	if !slices.Equal(have, want) || *listed[0].Folder != "~/src/café" || listed[5].Folder != nil {
		t.Errorf("have %q", have)
	}
}

func TestASavedRecipeLoadsWithTheSamePaths(t *testing.T) {
	root := t.TempDir()
	book := Book{Home: filepath.Join(root, "home")}
	var places []string
	for _, place := range []string{"", "home", "home/src", "home/src/~", "home/src/~/a b", "home/src2", "home/..x", "elsewhere"} {
		places = append(places, filepath.Join(root, place))
		if err := os.MkdirAll(filepath.Join(root, place), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, folder := range places {
		tabs := make([]Tab, len(places))
		for i, cwd := range places {
			tabs[i].Cwd = cwd
		}
		saved, err := book.Save(&Recipe{Name: "../a/b", Folder: folder, Layout: &Node{Tabs: slices.Clone(tabs)}}, true)
		if err != nil || saved.Path != filepath.Join(book.dir(), "a-b.json") {
			t.Fatalf("saved %+v, %v", saved, err)
		}
		loaded, err := book.Load(wire.RecipeRunParams{Name: "A-B"})
		if err != nil || loaded.Name != "../a/b" || loaded.Folder != folder || !reflect.DeepEqual(loaded.Layout.Tabs, tabs) {
			t.Fatalf("in %s: loaded %+v, %v", folder, loaded, err)
		}
	}
}

func TestNaturalOrderIsAnOrder(t *testing.T) {
	name := rapid.StringOfN(rapid.RuneFrom([]rune("aB-019")), 0, 5, -1)
	vttest.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(name, 3, 12).Draw(t, "names")
		slices.SortFunc(names, compareNaturally)
		for i, earlier := range names {
			for _, later := range names[i:] {
				if order := compareNaturally(earlier, later); order > 0 || compareNaturally(later, earlier) != -order {
					t.Fatalf("%q and %q are out of order", earlier, later)
				}
			}
		}
	})
}
