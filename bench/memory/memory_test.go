package memory

import "testing"

func TestSharedPagesOfAHeldFileCountOnce(t *testing.T) {
	const smaps = `1000-2000 rw-p 00000000 00:00 0
Pss:         1 kB
Pss_Dirty:   1 kB
SwapPss:     2 kB
VmFlags: rd wr
2000-3000 rw-s 00000000 00:01 7   /memfd:held (deleted)
Pss:        40 kB
3000-4000 rw-s 00000000 00:01 8   /memfd:closed (deleted)
Pss:       500 kB
`
	if got := pssOutside(map[fileID]int64{{"00:01", "7"}: 0}, smaps) >> 10; got != 503 {
		t.Errorf("counted %d KiB, want 503", got)
	}
}
