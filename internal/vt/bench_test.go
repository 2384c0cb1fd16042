package vt_test

import (
	"slices"
	"testing"

	"roost/bench/workload"
	"roost/internal/vt"
)

func tab() *vt.Terminal { return vt.New(workload.Cols, workload.Rows, vt.Options{Scrollback: 10_000}) }

func writeInReads(term *vt.Terminal, output []byte) {
	for read := range slices.Chunk(output, 4096) {
		term.Write(read)
		term.Drain()
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, kind := range workload.Kinds {
		b.Run(kind.Name, func(b *testing.B) {
			term, output := tab(), kind.Make(1, 4<<20)
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				writeInReads(term, output)
			}
		})
	}
}

// BenchmarkResize goes to a width and back, so each operation is two resizes.
func BenchmarkResize(b *testing.B) {
	for name, cols := range map[string]int{"narrower": 80, "wider": 160} {
		b.Run(name, func(b *testing.B) {
			term := tab()
			term.Write(workload.ColouredLines(1, 10_000))
			for b.Loop() {
				term.Resize(cols, workload.Rows)
				term.Resize(workload.Cols, workload.Rows)
			}
		})
	}
}
