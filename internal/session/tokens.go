package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"

	"roost/internal/wire"
)

// tokenOf derives a tab's token, so that no record which a window or a file gets has it.
func (s *Session) tokenOf(id wire.ID) string {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(id.String()))
	return hex.EncodeToString(mac.Sum(nil))
}
