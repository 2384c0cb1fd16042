package task

import (
	"slices"

	"roost/internal/git"
	"roost/internal/wire"
)

// maxOverlapPaths keeps the marks small, as every window gets them.
const maxOverlapPaths = 100

// Marks sums up the changes of each task that has an entry, and finds the files
// that two tasks of one repository have both changed.
func Marks(records []Record, changes map[wire.ID][]wire.ChangedFile) []wire.TaskMark {
	type place struct{ repo, path string }
	changedBy, marks := map[place][]int{}, []wire.TaskMark{}
	for _, r := range records {
		files, measured := changes[r.ID]
		if !measured {
			continue
		}
		mine := len(marks)
		marks = append(marks, wire.TaskMark{TaskID: r.ID, Name: r.Name, Files: len(files)})
		marks[mine].Added, marks[mine].Removed = git.Totals(files)
		for _, file := range files {
			for _, path := range []string{file.Path, file.OldPath} {
				at := place{r.Repo, path}
				if path == "" || slices.Contains(changedBy[at], mine) {
					continue
				}
				for _, other := range changedBy[at] {
					addOverlap(&marks[mine], marks[other], path)
					addOverlap(&marks[other], marks[mine], path)
				}
				changedBy[at] = append(changedBy[at], mine)
			}
		}
	}
	return marks
}

func addOverlap(mark *wire.TaskMark, other wire.TaskMark, path string) {
	i := slices.IndexFunc(mark.Overlaps, func(o wire.TaskOverlap) bool { return o.TaskID == other.TaskID })
	if i < 0 {
		mark.Overlaps = append(mark.Overlaps, wire.TaskOverlap{TaskID: other.TaskID, Name: other.Name, Paths: []string{path}})
	} else if overlap := &mark.Overlaps[i]; len(overlap.Paths) < maxOverlapPaths {
		overlap.Paths = append(overlap.Paths, path)
	}
}
