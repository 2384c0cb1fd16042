package terminal

import (
	"runtime/debug"
	"sync"
	"time"
)

var heapTimer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(settleDelay, debug.FreeOSMemory) })

// releaseHeapSoon follows work that left much garbage. An idle process never
// collects, and would keep the pages for minutes.
func releaseHeapSoon() { heapTimer().Reset(settleDelay) }
