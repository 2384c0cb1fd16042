// Package comments keeps a review's comments on their lines, and words them for an agent.
package comments

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"roost/internal/wire"
)

const maxSourceCharacters = 500

// On returns a comment, still without text, on a line of a file.
func On(path string, line wire.DiffLine) wire.Comment {
	return wire.Comment{Path: path, Line: cmp.Or(line.New, line.Old), Removed: line.New == 0, Source: line.Text}
}

// Sort orders comments by file and line.
func Sort(comments []wire.Comment) {
	slices.SortFunc(comments, func(a, b wire.Comment) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
}

// Anchor returns the comments in order, each on the nearest line that still
// reads as its own did. One whose line is gone is outdated.
func Anchor(comments []wire.Comment, files []wire.FileDiff) []wire.Comment {
	byPath := make(map[string]*wire.FileDiff, len(files))
	for i := range files {
		byPath[files[i].Path] = &files[i]
	}
	for i := range files {
		byPath[files[i].OldPath] = cmp.Or(byPath[files[i].OldPath], &files[i])
	}
	anchored := make([]wire.Comment, len(comments))
	for i, comment := range comments {
		anchored[i] = comment
		anchored[i].Outdated = true
		if byPath[comment.Path] != nil {
			anchored[i] = nearest(anchored[i], byPath[comment.Path])
		}
	}
	Sort(anchored)
	return anchored
}

func nearest(comment wire.Comment, file *wire.FileDiff) wire.Comment {
	distance := func(c wire.Comment) int { return max(c.Line-comment.Line, comment.Line-c.Line) }
	best, source := comment, essence(comment.Source)
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			here := On(file.Path, line)
			// A comment that came without a source has only its number to go by.
			same := essence(line.Text) == source || comment.Source == "" && here.Line == comment.Line
			if same && here.Removed == comment.Removed && (best.Outdated || distance(here) < distance(best)) {
				best, best.ID, best.Text = here, comment.ID, comment.Text
			}
		}
	}
	return best
}

// essence ignores indentation, and mends bytes that are not UTF-8 as JSON does.
func essence(line string) string { return string([]rune(clip(line))) }

// Message is what the agent gets.
func Message(comments []wire.Comment, note string) string {
	parts := []string{"Review of your changes. Please address each point:"}
	for i, comment := range comments {
		point := fmt.Sprintf("%d. %s:%d", i+1, comment.Path, comment.Line)
		if source := clip(comment.Source); source != "" {
			point += "\n   > " + source
		}
		parts = append(parts, point+"\n   "+strings.ReplaceAll(tidy(comment.Text), "\n", "\n   "))
	}
	if note = tidy(note); note != "" {
		parts = append(parts, note)
	}
	return strings.Join(parts, "\n\n")
}

func tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

// clip keeps a line of a minified file from swamping the message.
func clip(line string) string {
	if line = strings.TrimSpace(line); len(line) <= maxSourceCharacters {
		return line
	}
	return strings.TrimSpace(fmt.Sprintf("%.*s", maxSourceCharacters, line))
}
