package api

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// LockVersion numbers the format of serve.lock.
const LockVersion = 1

// Lock is serve.lock, through which commands find the server.
type Lock struct {
	Version int    `json:"version"`
	PID     int    `json:"pid"`
	Port    int    `json:"port"`
	Token   string `json:"token"`
}

// LockPath is where the server of a data directory keeps its Lock.
func LockPath(home string) string { return filepath.Join(home, "serve.lock") }

// ReadLock returns ErrNoServer unless the lock names a live process of this user.
func ReadLock(home string) (Lock, error) {
	var lock Lock
	text, err := os.ReadFile(LockPath(home))
	if os.IsNotExist(err) {
		return lock, ErrNoServer
	} else if err != nil {
		return lock, err
	}
	if json.Unmarshal(text, &lock) != nil || lock.PID <= 0 || syscall.Kill(lock.PID, 0) != nil {
		return lock, ErrNoServer
	}
	return lock, nil
}

// URL is the server's address for people.
func (l Lock) URL() string { return fmt.Sprintf("http://localhost:%d", l.Port) }

// SignIn is a link to a page at origin that also signs the browser in.
func (l Lock) SignIn(origin, page string) string { return origin + page + "?token=" + l.Token }

// SignInOnce is a link that signs in only the first browser to open it. It is
// for command lines, which every user of the machine can read.
func (l Lock) SignInOnce(page string) string {
	return l.URL() + page + "?token=" + l.ticket(rand.Text())
}

// Issued reports whether a ticket is from a link of SignInOnce.
func (l Lock) Issued(ticket string) bool {
	nonce, _, _ := strings.Cut(ticket, ".")
	return hmac.Equal([]byte(ticket), []byte(l.ticket(nonce)))
}

func (l Lock) ticket(nonce string) string {
	mac := hmac.New(sha256.New, []byte(l.Token))
	mac.Write([]byte(nonce))
	return fmt.Sprintf("%s.%.16x", nonce, mac.Sum(nil))
}
