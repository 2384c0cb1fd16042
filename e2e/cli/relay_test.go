package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// relay stands between roostctl and the real session. It tells a script how
// far a command has come, and causes the faults that a healthy session never has.
type relay struct {
	listener *net.UnixListener
	upstream string

	mu       sync.Mutex
	conns    []net.Conn
	requests []string
	answered map[string]int    // by op
	replies  map[string]string // lines that replace the session's, by op; "" for silence
	losing   int               // pushes still to be lost
}

// driveRelay is the script's command:
//
//	relay start SOCKET     listen there
//	relay answered OP N    wait until OP has been answered N times since the last reset
//	relay reset            forget the requests, and end the faults
//	relay requests         print the requests
//	relay reply OP LINE    answer OP with LINE, or never if it is empty
//	relay lose N           lose the next N pushes
//	relay cut              close every connection
//	relay stop             the same, leaving a stale socket
func (s *script) driveRelay(ts *testscript.TestScript, args []string) {
	number := func() int {
		n, err := strconv.Atoi(args[len(args)-1])
		ts.Check(err)
		return n
	}
	switch args[0] {
	case "start":
		ts.Check(s.startRelay(args[1]))
		return
	case "answered":
		roosttest.Eventually(s.t, func() error { return s.relay.hasAnswered(args[1], number()) })
		return
	}
	r := s.relay
	r.mu.Lock()
	defer r.mu.Unlock()
	switch args[0] {
	case "reset":
		r.reset()
	case "requests":
		fmt.Fprintln(ts.Stdout(), strings.Join(r.requests, "\n"))
	case "reply":
		r.replies[args[1]] = args[2]
	case "lose":
		r.losing = number()
	case "stop":
		r.listener.Close()
		fallthrough
	case "cut":
		for _, conn := range r.conns {
			conn.Close()
		}
		r.conns, r.losing = nil, 0
	default:
		ts.Fatalf("unknown relay command %q", args[0])
	}
}

func (s *script) startRelay(socket string) error {
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		return err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	s.t.Cleanup(func() { listener.Close() })
	r := &relay{listener: listener, upstream: s.home.Socket()}
	if socket == r.upstream {
		r.upstream = "" // it plays a session that accepts and never answers
	}
	r.reset()
	s.relay = r
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(client)
		}
	}()
	return nil
}

func (r *relay) reset() {
	r.requests, r.answered, r.replies, r.losing = nil, map[string]int{}, map[string]string{}, 0
}

func (r *relay) hasAnswered(op string, times int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.answered[op] < times {
		return fmt.Errorf("%s was answered %d times, not %d; the requests were %q", op, r.answered[op], times, r.requests)
	}
	return nil
}

func (r *relay) serve(client net.Conn) {
	defer client.Close()
	r.mu.Lock()
	r.conns = append(r.conns, client)
	r.mu.Unlock()
	session, err := net.Dial("unix", r.upstream)
	var op string // of the request in flight, guarded by r.mu
	if err == nil {
		defer session.Close()
		go r.passBack(session, client, &op)
	}
	for lines := bufio.NewScanner(client); lines.Scan(); {
		var request wire.Request
		_ = json.Unmarshal(lines.Bytes(), &request) // the session judges it
		r.mu.Lock()
		op, r.requests = request.Op, append(r.requests, lines.Text())
		reply, replaced := r.replies[op]
		r.mu.Unlock()
		if reply != "" {
			fmt.Fprintln(client, reply)
		} else if !replaced && session != nil {
			fmt.Fprintln(session, lines.Text())
		}
	}
}

func (r *relay) passBack(session, client net.Conn, op *string) {
	defer client.Close()
	for lines := bufio.NewScanner(session); lines.Scan(); {
		r.mu.Lock()
		if *op == "" && r.losing > 0 {
			r.losing--
		} else {
			fmt.Fprintln(client, lines.Text())
		}
		r.answered[*op]++
		*op = ""
		r.mu.Unlock()
	}
}
