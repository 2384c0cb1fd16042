package frame

import (
	"errors"

	"roost/internal/vt"
	"roost/internal/wire"
)

// ErrMalformed is returned for a body that is not what its kind says.
var ErrMalformed = errors.New("malformed message")

// BeginFor starts a message whose body begins with a tab's id.
func BeginFor(buf []byte, kind Kind, tab wire.ID) []byte {
	return le.AppendUint64(Begin(buf, kind), uint64(tab))
}

// SplitTab takes the tab's id off the front of a body.
func SplitTab(body []byte) (wire.ID, []byte, error) {
	if len(body) < 8 {
		return 0, nil, ErrMalformed
	}
	return wire.ID(le.Uint64(body)), body[8:], nil
}

// AppendKey appends a key event to a message begun with BeginFor.
func AppendKey(message []byte, k vt.Key) []byte {
	for _, code := range [...]rune{k.Code, k.Shifted, k.Base} {
		message = le.AppendUint32(message, uint32(code))
	}
	return append(append(message, byte(k.Mods), byte(k.Action)), k.Text...)
}

// ReadKey reads what AppendKey wrote.
func ReadKey(body []byte) (vt.Key, error) {
	if len(body) < 14 {
		return vt.Key{}, ErrMalformed
	}
	return vt.Key{
		Code: rune(le.Uint32(body)), Shifted: rune(le.Uint32(body[4:])), Base: rune(le.Uint32(body[8:])),
		Mods: vt.Mods(body[12]), Action: vt.KeyAction(body[13]), Text: string(body[14:]),
	}, nil
}

// AppendMouse appends a mouse event to a message begun with BeginFor.
func AppendMouse(message []byte, m vt.Mouse) []byte {
	message = le.AppendUint16(le.AppendUint16(message, uint16(max(0, m.X))), uint16(max(0, m.Y)))
	return append(message, byte(m.Button), byte(m.Action), byte(m.Mods))
}

// ReadMouse reads what AppendMouse wrote.
func ReadMouse(body []byte) (vt.Mouse, error) {
	if len(body) < 7 {
		return vt.Mouse{}, ErrMalformed
	}
	return vt.Mouse{
		X: int(le.Uint16(body)), Y: int(le.Uint16(body[2:])),
		Button: vt.Button(body[4]), Action: vt.MouseAction(body[5]), Mods: vt.Mods(body[6]),
	}, nil
}
