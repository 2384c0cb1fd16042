package workspace

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ID names a project, a pane or a tab. All come from one counter and none is
// reused. Zero means none. In JSON an ID is a decimal string.
//
// A window also holds the ids of other hosts' sessions. Those carry the host's
// number, are negative so that no session can make one, and read h<host>.<id>.
type ID int64

const (
	hostShift = 48
	// MaxHost is the highest number of a host, and MaxOnHost the highest id there.
	MaxHost      = 1<<(63-hostShift) - 1
	MaxOnHost ID = 1<<hostShift - 1
)

// ParseID accepts only the canonical spelling: no sign and no leading zero.
func ParseID(text string) (ID, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || strconv.FormatInt(n, 10) != text {
		return 0, fmt.Errorf("%.40q is not an id", text)
	}
	return ID(n), nil
}

// ParseRef is ParseID that also accepts an id on a host.
func ParseRef(text string) (ID, error) {
	rest, onHost := strings.CutPrefix(text, "h")
	if !onHost {
		return ParseID(text)
	}
	number, bare, _ := strings.Cut(rest, ".")
	host, _ := ParseID(number)
	id, _ := ParseID(bare)
	if host == 0 || host > MaxHost || id == 0 || id > MaxOnHost {
		return 0, fmt.Errorf("%.40q is not an id, nor one on a host such as h1.7", text)
	}
	return id.On(int(host)), nil
}

// On returns a window's name for an id that a host's session gave out.
func (id ID) On(host int) ID {
	if id == 0 || host == 0 {
		return id
	}
	return math.MinInt64 | ID(host)<<hostShift | id
}

// Host returns the number of the id's host, which is 0 for this machine.
func (id ID) Host() int {
	if id >= 0 {
		return 0
	}
	return int(id>>hostShift) & MaxHost
}

// Bare returns the id as its own session knows it.
func (id ID) Bare() ID {
	if id >= 0 {
		return id
	}
	return id & MaxOnHost
}

func (id ID) String() string {
	if id < 0 {
		return "h" + strconv.Itoa(id.Host()) + "." + id.Bare().String()
	}
	return strconv.FormatInt(int64(id), 10)
}

// MarshalText implements [encoding.TextMarshaler].
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (id *ID) UnmarshalText(text []byte) (err error) {
	*id, err = ParseRef(string(text))
	return err
}
