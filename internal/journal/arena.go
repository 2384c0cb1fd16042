package journal

import (
	"cmp"
	"slices"

	"roost/internal/vt"
)

// An arena hands out ranges of a file, lowest first, so that it stays dense.
type arena struct {
	gaps    []vt.Extent // free ranges below end: sorted, and none touches another
	end     int64
	retired []vt.Extent // to be freed after the next checkpoint
}

// blockSize keeps gaps from becoming too small to use.
const blockSize = 512

func rounded(size int64) int64 { return (size + blockSize - 1) &^ (blockSize - 1) }

func newArena(start int64, used []vt.Extent) arena {
	a := arena{end: start}
	slices.SortFunc(used, func(x, y vt.Extent) int { return cmp.Compare(x.Offset, y.Offset) })
	for _, e := range used {
		if e.Size == 0 {
			continue
		}
		if e.Offset > a.end {
			a.gaps = append(a.gaps, vt.Extent{Offset: a.end, Size: e.Offset - a.end})
		}
		a.end = max(a.end, e.Offset+rounded(e.Size))
	}
	return a
}

func (a *arena) allocate(size int64) vt.Extent {
	need := rounded(size)
	i := slices.IndexFunc(a.gaps, func(gap vt.Extent) bool { return gap.Size >= need })
	if i < 0 {
		a.end += need
		return vt.Extent{Offset: a.end - need, Size: size}
	}
	gap := a.gaps[i]
	a.gaps[i] = (vt.Extent{Offset: gap.Offset + need, Size: gap.Size - need})
	if gap.Size == need {
		a.gaps = slices.Delete(a.gaps, i, i+1)
	}
	return vt.Extent{Offset: gap.Offset, Size: size}
}

func (a *arena) free(e vt.Extent) {
	if e.Size == 0 {
		return
	}
	start, end := e.Offset, e.Offset+rounded(e.Size)
	i, _ := slices.BinarySearchFunc(a.gaps, start, func(gap vt.Extent, offset int64) int { return cmp.Compare(gap.Offset, offset) })
	j := i
	if j < len(a.gaps) && a.gaps[j].Offset == end {
		end += a.gaps[j].Size
		j++
	}
	if i > 0 && a.gaps[i-1].Offset+a.gaps[i-1].Size == start {
		i--
		start = a.gaps[i].Offset
	}
	if end == a.end {
		a.gaps, a.end = a.gaps[:i], start
		return
	}
	a.gaps = slices.Replace(a.gaps, i, j, vt.Extent{Offset: start, Size: end - start})
}

func (a *arena) freeRetired() {
	for _, e := range a.retired {
		a.free(e)
	}
	a.retired = a.retired[:0]
}
