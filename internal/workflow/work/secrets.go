package work

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// minSecret leaves out values so short that they turn up in ordinary text.
const minSecret = 8

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(KEY|TOKEN|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|_PASS|_PAT|_AUTH|CUSTOM_HEADERS)$|SECRET`)
})

type secret struct{ name, value string }

// secrets has the longest first, since one may hold another.
type secrets []secret

// findSecrets picks the variables named like a key, and the passwords in URLs.
func findSecrets(env []string) (found secrets) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if address, err := url.Parse(value); err == nil && address.User != nil {
			password, _ := address.User.Password()
			_, escaped, _ := strings.Cut(address.User.String(), ":")
			found = append(found, secret{name, password}, secret{name, escaped})
		}
		if secretName().MatchString(name) {
			found = append(found, secret{name, strings.TrimSpace(value)})
		}
	}
	found = slices.DeleteFunc(found, func(s secret) bool {
		word := len(s.value) < 2*minSecret && strings.Trim(s.value, "abcdefghijklmnopqrstuvwxyz") == ""
		return len(s.value) < minSecret || word
	})
	slices.SortFunc(found, func(a, b secret) int { return cmp.Compare(len(b.value), len(a.value)) })
	return found
}

// Hide replaces each of the site's secrets in a text with the name of its variable.
func (s *Site) Hide(text string) string { return s.secrets.hide(text) }

// Exposed names a variable whose secret the text holds, if there is one.
func (s *Site) Exposed(text string) string {
	for _, secret := range s.secrets {
		if strings.Contains(text, secret.value) {
			return secret.name
		}
	}
	return ""
}

func (all secrets) hide(text string) string {
	for _, s := range all {
		text = strings.ReplaceAll(text, s.value, "[hidden: "+s.name+"]")
	}
	return text
}

// hider hides secrets in a stream, however its writes cut them.
type hider struct {
	secrets secrets
	pass    func(string)
	held    string
}

func (h *hider) Write(data []byte) (int, error) {
	text := h.held + string(data)
	cut := len(text)
	// Hold back an end that may become a secret, and any secret that reaches into that end.
	for moved := true; moved; {
		moved = false
		for _, s := range h.secrets {
			for start := max(0, cut-len(s.value)+1); start < cut; start++ {
				if rest := text[start:]; strings.HasPrefix(s.value, rest) || strings.HasPrefix(rest, s.value) {
					cut, moved = start, true
				}
			}
		}
	}
	if len(text)-cut > MaxOutput {
		cut = len(text) // nothing but secrets that overlap
	}
	h.held = text[cut:]
	h.pass(h.secrets.hide(text[:cut]))
	return len(data), nil
}

func (h *hider) flush() { h.pass(h.secrets.hide(h.held)) }
