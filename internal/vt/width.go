package vt

import (
	"iter"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// A class holds what printing needs to know of a code point.
type class uint8

const (
	widthMask class = 3
	// joiner code points can form a grapheme cluster with a neighbour.
	// Two that are not joiners never do, so most text needs no segmenting.
	joiner class = 4
)

// classes caches the libraries' answers, 256 code points at a time.
var classes [(unicode.MaxRune + 1) >> 8]atomic.Pointer[[256]class]

func classOf(r rune) class {
	page := classes[r>>8].Load()
	if page == nil {
		page = classify(r >> 8)
	}
	return page[r&0xff]
}

func classify(number rune) *[256]class {
	var page [256]class
	for i := range page {
		r := number<<8 | rune(i)
		if unicode.IsControl(r) {
			continue
		}
		page[i] = class(displaywidth.Rune(r))
		s := string(r)
		if oneCluster(s+s) || page[i] == 0 || oneCluster("\u1100"+s) && !hangulSyllable(r) {
			page[i] |= joiner
		}
	}
	classes[number].Store(&page)
	return &page
}

func hangulSyllable(r rune) bool { return r >= 0xac00 && r <= 0xd7a3 }

func oneCluster(text string) bool {
	return len(graphemes.FromString(text).First()) == len(text)
}

// clusters yields the printable grapheme clusters of text, with their widths.
func clusters(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for g := displaywidth.StringGraphemes(strings.ToValidUTF8(text, "\uFFFD")); g.Next(); {
			cluster := g.Value()
			if g.Width() == 0 || len(cluster) > maxClusterBytes || strings.ContainsFunc(cluster, unicode.IsControl) {
				continue
			}
			if !yield(cluster, g.Width()) {
				return
			}
		}
	}
}

// Printable returns text without control characters and broken UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}

// TextWidth is the number of columns that [Row.Print] needs for text.
func TextWidth(text string) int {
	total := 0
	for _, width := range clusters(text) {
		total += width
	}
	return total
}
