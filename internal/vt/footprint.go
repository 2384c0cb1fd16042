package vt

import "unsafe"

// Footprint is the memory that the row holds on to, used or not.
func (r *Row) Footprint() int {
	size := cap(r.cells) * int(unsafe.Sizeof(Cell{}))
	for _, cluster := range r.clusters[:cap(r.clusters)] {
		size += int(unsafe.Sizeof(cluster)) + len(cluster)
	}
	for _, extra := range r.extras[:cap(r.extras)] {
		size += int(unsafe.Sizeof(extra)) + len(extra.Link)
	}
	return size
}
