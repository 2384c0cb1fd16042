package web

import (
	"crypto/rand"
	"path/filepath"

	"roost/internal/store"
)

// browserKey returns what the cookie of a signed-in browser holds. Unlike the
// token it outlasts the server, so that a phone picks up again after a restart.
func browserKey(home string, renew bool) (string, error) {
	file := store.Document[string]{Path: filepath.Join(home, "browser-key.json"), Version: 1}
	if !renew {
		if key, err := file.Load(); err != nil || key != "" {
			return key, err
		}
	}
	key := rand.Text()
	return key, file.Save(key)
}
