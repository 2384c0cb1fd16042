package vt_test

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	succeed(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano())
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The yardstick is DECALN, which in three bytes has every cell written.
func TestHostileOutputCostsNoMoreThanRedrawingTheScreen(t *testing.T) {
	const size, maxHeap = 64 << 10, 32 << 20
	measure := func(start, unit string) (time.Duration, int64) {
		output := []byte(start)
		for i := 0; len(output) < len(start)+size; i++ {
			output = append(output, strings.ReplaceAll(unit, "<n>", fmt.Sprint(i))...)
		}
		term, heap, began := tab(), liveHeap(), cpuTime(t)
		writeInReads(term, output)
		took, grown := cpuTime(t)-began, liveHeap()-heap
		runtime.KeepAlive(output)
		runtime.KeepAlive(term)
		return took, grown
	}
	yardstick, _ := measure("", "\x1b#8")
	longLink, palette := "\x1b]8;;"+strings.Repeat("x", 2000), ""
	for i := range 256 {
		palette += fmt.Sprintf("\x1b]4;%d;#fff\a", i)
	}
	for name, c := range map[string]struct{ start, unit string }{
		"REP":                  {"x", "\x1b[65535b"},
		"REP that inserts":     {"\x1b[4h漢", "\x1b[65535b"},
		"REP without wrapping": {"\x1b[?7lx", "\x1b[65535b"},
		"REP of half a flag":   {"🇯", "\x1b[65535b"},
		"REP of a link":        {longLink + "\ax", "\x1b[65535b"},
		"huge counts":          {"\x1b[41m", "\x1b[9999999999S\x1b[65535T\x1b[65535@\x1b[65535L\x1b[65535I\x1b[65535Z\x1b[65535X"},
		"endless parameters":   {"\x1b[", "1;2:"},
		"an endless string":    {"\x1b]2;" + strings.Repeat("x", maxHeap+1<<20), "x\n"},
		"an endless cluster":   {"👩", "\u200d👩\u0301"},
		"a link on every row":  {longLink + "\a", "x\n"},
		"a row full of links":  {longLink + "1\aa" + longLink + "2\ab" + longLink + "3\ac" + longLink + "4\ad" + longLink + "5\a\x1b[?7l", "é"},
		"a link in every cell": {"", "\x1b]8;;<n>\ax"},
		"queries":              {palette, "\x1b[c\x1b[>q\x1b]4;1;?\a\x1bP+q536574756c63\x1b\\"},
		"colour changes":       {palette, "\x1b]4;1;#000\a\x1b]110\a"},
		"stacks":               {"\x1b]2;" + strings.Repeat("x", 1000) + "\a", "\x1b[22t\x1b[>1u"},
		"selective erase":      {"\x1b[41m", "\x1b[?J"},
		"resets":               {"", "\x1bc"},
		"screens and frames":   {"\x1b[41m", "\x1b[?47;2026h\x1b[?47;2026l"},
	} {
		took, grown := measure(c.start, c.unit)
		if took > 20*yardstick || grown > maxHeap {
			t.Errorf("%s took %v, against %v, and kept %d bytes", name, took, yardstick, grown)
		}
	}
}
