package remote

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"roost/internal/words"
)

// Cause is what kind of thing kept a host out of reach.
type Cause int

const (
	// Passing may be over by the next attempt.
	Passing Cause = iota
	// NoSession passes too, once somebody starts one.
	NoSession
	// Lasting needs a person, as do those after it.
	Lasting
	NotInstalled
	Incompatible
)

// Failure is why a host is out of reach.
type Failure struct {
	Cause Cause
	// Reason is a few plain words, and Detail what to do or what ssh said.
	Reason, Detail string
}

func (f *Failure) Error() string {
	return strings.TrimSuffix(f.Reason+": "+strings.ReplaceAll(f.Detail, "\n", " "), ": ")
}

// Retries reports whether another attempt is worth making unasked.
func (f *Failure) Retries() bool { return f.Cause < Lasting }

// AsFailure takes any other error for one that needs a person.
func AsFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Cause: Lasting, Reason: Clip(Text(err.Error()), maxReason)}
}

const (
	maxReason = 200
	maxDetail = 600

	changedKey = "REMOTE HOST IDENTIFICATION HAS CHANGED"
	// What the bridge says on its standard error.
	noSession     = "client-bridge: no session"
	warningPrefix = "client-bridge: warning: "

	exitCannotRun = 126
	exitNotFound  = 127

	reasonLost     = "connection lost"
	reasonStranger = "it does not answer as a Roost session does"
)

// networkTroubles has ssh's words for a trouble, then ours.
var networkTroubles = [][2]string{
	{"Could not resolve hostname", "its name could not be looked up"},
	{"Connection refused", "it refused the connection"},
	{"timed out", "it did not answer"},
	{"not responding", "it stopped answering"},
	{"No route to host", "there is no route to it"},
	{"Network is unreachable", "the network is down"},
}

// classify explains the end of an ssh from its standard error and exit code.
func classify(destination, stderr string, cutShort bool, exit int) *Failure {
	has := func(words string) bool { return strings.Contains(stderr, words) }
	said := lastWords(stderr)
	loggedIn := has(noSession) || exit == exitCannotRun || exit == exitNotFound
	switch {
	case has(changedKey):
		return &Failure{Lasting, "its host key has changed",
			"Somebody may be posing as it, so Roost will not connect. Run `ssh " + destination + "` for the details."}
	case has("Host key verification failed"):
		return &Failure{Lasting, "its host key is not known", "Run `ssh " + destination + "` once, to check the key and accept it."}
	case has("Permission denied") && !loggedIn:
		return &Failure{Lasting, "it refused the login", said + "\nRoost cannot ask for a password or a passphrase; load a key into ssh-agent."}
	case has(noSession):
		return &Failure{NoSession, "roost-session is not running there", said}
	case has("command not found") || exit == exitNotFound:
		return &Failure{NotInstalled, "roost-session is not installed there", said}
	case exit == exitCannotRun:
		return &Failure{NotInstalled, "its roost-session does not run", said}
	case cutShort: // the cause may be in what was dropped
		return &Failure{Lasting, "ssh failed, and said too much to tell why", said}
	}
	reason := ""
	for _, trouble := range networkTroubles {
		if has(trouble[0]) {
			reason = cmp.Or(reason, trouble[1])
		}
	}
	return &Failure{Passing, cmp.Or(reason, reasonLost), said}
}

func lastWords(stderr string) string {
	said := strings.TrimSpace(Text(stderr))
	if len(said) > maxDetail {
		return "…" + words.Tail(said, maxDetail)
	}
	return said
}

// Budget is how many attempts follow a failure.
const Budget = 10

// Delay is the wait before an attempt, counted from 1.
func Delay(attempt int) time.Duration {
	const longest = 30 * time.Second
	delay := min(time.Second<<min(attempt-1, 8), longest)
	return delay/2 + rand.N(delay/2+1)
}
