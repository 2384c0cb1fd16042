package frame

import "slices"

// Footprint is the memory that the screen's rows hold on to.
func (s *Screen) Footprint() (size int) {
	const emptyRow = 96
	for _, row := range slices.Concat(s.Lines, s.spare, s.old[len(s.old):cap(s.old)]) {
		if row != nil {
			size += emptyRow + row.Footprint()
		}
	}
	return size
}
