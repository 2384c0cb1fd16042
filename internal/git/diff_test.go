package git

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")    // unless the command line gives another
	_ = flag.Set("rapid.checks", "50") // each runs git a few times
	m.Run()
}

func readDiff(t *testing.T, r repos.Repo, against string) []wire.FileDiff {
	t.Helper()
	files, err := ReadDiff(t.Context(), r.Dir, against)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryKindOfChange(t *testing.T) {
	const long = "one\ntwo\nthree\nfour\nfive\n"
	r := repos.New(t, repos.Isolate(t)+"/dépôt à moi", "edited", "a\n\n-- b\nc", "old name é", long, "gone", "x\n", "image", "\x00\x01",
		"script", "#", "becomes a link", "text\n", "touched", "same\n", ".gitignore", "*.log\n")
	for _, setting := range []string{"diff.noprefix", "diff.mnemonicPrefix", "diff.suppressBlankEmpty", "diff.relative"} {
		r.Git("config", setting, "true")
	}
	r.Git("config", "color.ui", "always")
	r.Git("mv", "old name é", "new \"name\"\tü")
	r.Git("update-index", "--chmod=+x", "script")
	r.Git("checkout", "script")
	r.Remove("gone")
	r.Remove("becomes a link")
	r.Link("becomes a link", "edited")
	r.Remove("touched")
	r.Write("edited", "a\n\n++ b\nc\r\n", "image", "\x00\x02", "touched", "same\n", "skipped.log", "x", "z/new b/x", "fresh\nend",
		"z/empty", "", "z/latin", "caf\xe9", "z/huge", strings.Repeat("x\n", 300<<10))

	roosttest.Equal(t, "the diff", Text(readDiff(t, r, "")), `--- becomes a link (modified)
@@ -1 +0,0 @@
-text
@@ -0,0 +1 @@
+edited
\ No newline at end of file
--- edited (modified)
@@ -1,4 +1,4 @@
 a
 `+`
--- b
-c
\ No newline at end of file
+++ b
+c`+"\r"+`
--- gone (deleted)
@@ -1 +0,0 @@
-x
--- image (modified)
Binary file
--- old name é → new "name"	ü (renamed)
--- script (modified)
Mode 100644 → 100755
--- z/empty (added)
--- z/huge (added)
Binary file
--- z/latin (added)
Binary file
--- z/new b/x (added)
@@ -0,0 +1,2 @@
+fresh
+end
\ No newline at end of file
`)
}

func TestWhereADiffStarts(t *testing.T) {
	r := repos.New(t, repos.Isolate(t)+"/r")
	paths := func(against string) (paths []string) {
		for _, file := range readDiff(t, r, against) {
			paths = append(paths, file.Path)
		}
		return paths
	}
	r.Write("staged", "1\n", "loose", "2\n")
	r.Git("add", "staged")
	roosttest.Equal(t, "before the first commit", paths(""), []string{"staged", "loose"})

	r.Commit()
	r.Git("branch", "task")
	r.Commit("later on main", "3\n")
	r.Git("switch", "--quiet", "task")
	r.Commit("committed", "4\n")
	r.Write("loose", "5\n")
	roosttest.Equal(t, "since HEAD", paths(""), []string{"loose"})
	roosttest.Equal(t, "since the fork", paths("refs/heads/main"), []string{"committed", "loose"})
}

func TestAHugeFileIsCountedAndLeftOut(t *testing.T) {
	r := repos.New(t, repos.Isolate(t)+"/r", "big", "", "small", "")
	r.Write("big", strings.Repeat("line\n", 200_000), "small", "line\n")
	files := readDiff(t, r, "")
	if big, small := files[0], files[1]; !big.TooLarge || big.Additions != 200_000 || big.Hunks != nil || len(small.Hunks) != 1 {
		t.Fatalf("big is %+v, and small %+v", big.ChangedFile, small)
	}
}

func TestLinesHaveTheirFilesNumbers(t *testing.T) {
	r := repos.New(t, repos.Isolate(t)+"/r", "f", "")
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "@@ -1 +1 @@", "diff --git a/f b/f", `\ x`, "-- a", "\r"}), 0, 25)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		r.Commit("f", strings.Join(before, "\n")+"\n")
		r.Write("f", strings.Join(after, "\n")+"\n")
		before, after = append(before, ""), append(after, "") // no lines at all make one empty line
		files, err := ReadDiff(t.Context(), r.Dir, "")
		if err != nil || len(files) > 1 {
			t.Fatalf("%v, %v", files, err)
		}
		growth := 0
		for _, file := range files {
			growth = file.Additions - file.Deletions
			for _, hunk := range file.Hunks {
				for _, line := range hunk.Lines {
					if line.Old != 0 && before[line.Old-1] != line.Text || line.New != 0 && after[line.New-1] != line.Text {
						t.Fatalf("%+v is not in its place", line)
					}
				}
			}
		}
		if want := max(len(after), 2) - max(len(before), 2); growth != want {
			t.Fatalf("the file grows by %d lines, want %d", growth, want)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("diff --git a/x b/x\nrename from \"\\303\"\nrename to y\n@@ -1,2 +1 @@ f\n-a\n\n\\ No newline\n", 7)
	f.Fuzz(func(t *testing.T, text string, cut int) {
		whole, split := patch{room: 500}, patch{room: 500}
		cut = min(max(cut, 0), len(text))
		_, _ = whole.Write([]byte(text))
		_, _ = split.Write([]byte(text[:cut]))
		_, _ = split.Write([]byte(text[cut:]))
		roosttest.Equal(t, "read in two parts", split.files, whole.files)
	})
}
