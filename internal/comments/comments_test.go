package comments

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestCommentsFollowTheirLines(t *testing.T) {
	files := []wire.FileDiff{{
		ChangedFile: wire.ChangedFile{Path: "new.go", OldPath: "old.go"},
		Hunks: []wire.Hunk{{Lines: []wire.DiffLine{
			{Old: 3, New: 3, Text: "}"}, {Old: 4, Text: "gone()"}, {New: 4, Text: "\t\tmoved()"}, {New: 5, Text: "caf\xe9"}, {Old: 5, New: 20, Text: "}"},
		}}},
	}}
	have := Anchor([]wire.Comment{
		{ID: 1, Path: "old.go", Line: 1, Source: "moved()", Text: "renamed and indented"},
		{ID: 2, Path: "new.go", Line: 17, Source: "}", Text: "the nearer of two"},
		{ID: 3, Path: "new.go", Line: 4, Removed: true, Source: "gone()", Text: "removed"},
		{ID: 4, Path: "new.go", Line: 9, Source: "rewritten()", Text: "outdated"},
		{ID: 5, Path: "new.go", Line: 5, Source: "caf\ufffd", Text: "through JSON"},
		{ID: 6, Path: "new.go", Line: 3, Text: "by number"},
	}, files)
	var lines []int
	for _, c := range have {
		if lines = append(lines, c.Line); c.Outdated != (c.ID == 4) || c.Path != "new.go" {
			t.Errorf("%+v", c)
		}
	}
	roosttest.Equal(t, "the lines", lines, []int{3, 4, 4, 5, 9, 20})
}

func TestMessage(t *testing.T) {
	message := Message([]wire.Comment{
		{Path: "a.go", Line: 3, Source: "\treturn nil\r", Text: "Why nil?\r\nSay so.\n"},
		{Path: "b.go", Line: 10, Source: "  ", Text: "Drop this"},
	}, " Then run the tests. ")
	roosttest.Equal(t, "the message", message, `Review of your changes. Please address each point:

1. a.go:3
   > return nil
   Why nil?
   Say so.

2. b.go:10
   Drop this

Then run the tests.`)
}

func TestACommentEditedWhileItIsSentStays(t *testing.T) {
	store := NewStore(t.TempDir())
	first, _ := store.Set("r", wire.Comment{Path: "a", Line: 1, Text: "one"})
	second, _ := store.Set("r", wire.Comment{Path: "a", Line: 2, Text: "two"})
	edited := second
	edited.Text = "two, and more"
	if _, err := store.Set("r", edited); err != nil {
		t.Fatal(err)
	} else if err := store.Forget("r", []wire.Comment{first, second}); err != nil {
		t.Fatal(err)
	}
	left, _ := store.List("r")
	roosttest.Equal(t, "what is left", left, []wire.Comment{edited})
}
