package comments

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// The sample is what Roost 0.1.0 wrote.
func TestCommentsOfVersion1(t *testing.T) {
	list, err := NewStore("testdata/version1").List("task 7")
	roosttest.Equal(t, "reading", err, nil)
	roosttest.Equal(t, "the comments", list, []wire.Comment{{ID: 1, Path: "notes.txt", Line: 2, Source: "two", Text: "Why two?"}})
}
