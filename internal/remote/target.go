// Package remote reaches the sessions of other machines, and trusts nothing that they send.
package remote

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// Kind is a way to reach a session.
type Kind int

const (
	SSH Kind = iota
	Socket
	// Localhost is this machine's own session.
	Localhost
)

const maxTarget = 1024

// Target is where a host's session is.
type Target struct {
	Kind Kind
	// Address is ssh's destination, or the socket's path.
	Address string
}

// Classify reads a target as a person wrote it.
func Classify(text string) (Target, error) {
	const scheme = "ssh://"
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return Target{}, errors.New("the target is empty; give an SSH destination, a socket's path or localhost")
	case len(text) > maxTarget || strings.ContainsFunc(text, unicode.IsControl):
		return Target{}, errors.New("the target is too long, or has a control character")
	case text == "localhost":
		return Target{Localhost, text}, nil
	case text[0] == '-':
		return Target{}, fmt.Errorf("%.60q starts with a dash; ssh's options belong in ~/.ssh/config", text)
	case len(text) >= len(scheme) && strings.EqualFold(text[:len(scheme)], scheme):
		address := scheme + text[len(scheme):]
		if parsed, err := url.Parse(address); err != nil || parsed.Hostname() == "" || parsed.Hostname()[0] == '-' {
			return Target{}, fmt.Errorf("%.60q is not like ssh://user@host:port", text)
		}
		return Target{SSH, address}, nil
	case strings.Contains(text, "/"):
		return Target{Socket, text}, nil
	case strings.Contains(text, ":"):
		return Target{}, fmt.Errorf("%.60q has a colon; a port is written ssh://host:port", text)
	}
	return Target{SSH, text}, nil
}
