package journal

import (
	"testing"
	"unsafe"
)

// FuzzOpen damages a journal's header. A record is then lost or whole.
func FuzzOpen(f *testing.F) {
	f.Add(uint8(8), []byte{0xff, 0xff, 0xff})
	f.Add(uint8(72), []byte{1, 2, 3, 4, 5, 6, 7, 8, 9})
	f.Fuzz(func(t *testing.T, offset uint8, damage []byte) {
		written, err := Create("fuzz")
		if err != nil {
			t.Fatal(err)
		}
		defer written.Close()
		written.Publish(copy(written.Room(), "output"))
		if err := written.Save(Checkpoint, []byte("record"), 2); err != nil {
			t.Fatal(err)
		}
		copy(written.mapped[uintptr(offset)%unsafe.Sizeof(header{}):headerSize], damage)
		j, err := Open(written.File())
		if err != nil {
			t.Fatal(err)
		}
		defer j.Close()
		head := j.Recover()
		data, covered, err := j.Load(Checkpoint)
		if err == nil && len(data) == len("record") && string(data) != "record" {
			t.Fatalf("the record became %q", data)
		}
		j.Output(covered, j.Handled())
		j.Output(j.Handled(), head)
		j.Resume(nil)
		if err := j.Save(Checkpoint, []byte("next"), head); err != nil {
			t.Fatal(err)
		}
		if data, _, err := j.Load(Checkpoint); string(data) != "next" {
			t.Fatalf("the next record is %q (%v)", data, err)
		}
	})
}
