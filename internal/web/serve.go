// Package web is roscoe's server: the REST API, and the pages that use it.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"roost/internal/config"
	"roost/internal/disk"
	"roost/internal/sys"
	"roost/internal/web/api"
	"roost/internal/workflow"
)

const (
	// DefaultPort is tried first, unless ROSCOE_PORT or the options name another.
	DefaultPort = 7777

	// claimPatience covers another server's start or stop.
	claimPatience    = 30 * time.Second
	shutdownPatience = 2 * time.Second
	headerPatience   = 30 * time.Second
)

// Options say how to serve.
type Options struct {
	// Home is the data directory.
	Home string
	// Port is nil for ROSCOE_PORT or else DefaultPort, and 0 for any. A busy one gives way to the next.
	Port *int
	// PublicURL is one more origin that may reach the server, through a proxy or a tunnel.
	PublicURL string
	Log       *slog.Logger
	// Ready is called once commands can find the server.
	Ready func(Info)
}

// Info says where a server is.
type Info struct {
	URL, SignInURL, LockPath string
	// OpenURL is for handing to a browser: see [api.Lock.SignInOnce].
	OpenURL string
	// BusyPort is the port that was wanted, if another had to be taken.
	BusyPort int
	// PublicSignInURL and its QRCode, in lines for a terminal, are set if a PublicURL was.
	PublicSignInURL, QRCode string
}

// RunningError says that the data directory has its server already.
type RunningError struct{ api.Lock }

func (e *RunningError) Error() string {
	return fmt.Sprintf("a server is already running at %s (process %d)", e.URL(), e.PID)
}

// Serve runs the engine and the server until ctx ends, and then returns nil.
func Serve(ctx context.Context, o Options) (err error) {
	port, err := o.port()
	if err != nil {
		return err
	}
	guard := &guard{lock: api.Lock{Version: api.LockVersion, PID: os.Getpid(), Token: rand.Text()}}
	if o.PublicURL != "" {
		if guard.public, err = parsePublicURL(o.PublicURL); err != nil {
			return err
		}
	}
	s := &server{home: o.Home, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler))}
	if s.roost, err = config.FindPaths(); err != nil {
		return err
	}
	claimed, err := claim(ctx, o.Home)
	if err != nil {
		return err
	}
	defer claimed.Close()
	guard.cookieKey, guard.pageKey = rand.Text(), rand.Text()
	listeners, err := listen(port)
	if err != nil {
		return err
	}
	for _, listener := range listeners {
		defer listener.Close()
	}
	guard.lock.Port = portOf(listeners[0])

	// The engine outlasts ctx, so that it stops after the requests that use it.
	s.engine, err = workflow.Open(context.WithoutCancel(ctx), workflow.Options{
		Home: o.Home, DatabaseURL: os.Getenv("ROSCOE_DATABASE_URL"), Env: os.Environ(), Log: o.Log,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.engine.Close()) }()
	guard.next = s.routes()

	if err := publish(o.Home, guard.lock); err != nil {
		return err
	}
	defer os.Remove(api.LockPath(o.Home)) //nolint:errcheck // one that stays is known to be stale
	if o.Ready != nil {
		o.Ready(guard.info(o.Home, port))
	}
	return serveUntil(ctx, listeners, guard, s.log)
}

func (o Options) port() (int, error) {
	text := cmp.Or(os.Getenv("ROSCOE_PORT"), strconv.Itoa(DefaultPort))
	name := "ROSCOE_PORT"
	if o.Port != nil {
		name, text = "the port", strconv.Itoa(*o.Port)
	}
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return 0, fmt.Errorf("%s must be a number from 0 to %d, not %q", name, maxPort, text)
	}
	return int(port), nil
}

// claim makes this process the only server of a data directory. The kernel holds
// the claim, so it ends with the process however that dies.
func claim(ctx context.Context, home string) (sys.FD, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return -1, err
	}
	return sys.LockPatiently(filepath.Join(home, "serve.claim"), claimPatience, func() error {
		if other, err := api.Connect(ctx, home); err == nil {
			return &RunningError{other.Lock}
		}
		return ctx.Err()
	})
}

// publish writes serve.lock whole. It takes nothing from a stale one, not even the mode.
func publish(home string, lock api.Lock) error {
	text, err := json.Marshal(lock)
	if err != nil {
		return err
	}
	return disk.Replacement{}.Write(api.LockPath(home), append(text, '\n'))
}

func (g *guard) info(home string, wanted int) Info {
	info := Info{URL: g.lock.URL(), SignInURL: g.lock.SignIn(g.lock.URL(), "/"), OpenURL: g.lock.SignInOnce("/"), LockPath: api.LockPath(home)}
	if wanted != g.lock.Port {
		info.BusyPort = wanted
	}
	if g.public != nil {
		info.PublicSignInURL = g.lock.SignIn(g.public.String(), "/")
		info.QRCode = qrCode(info.PublicSignInURL)
	}
	return info
}

func serveUntil(ctx context.Context, listeners []net.Listener, handler http.Handler, log *slog.Logger) (err error) {
	ctx, stop := context.WithCancel(ctx)
	httpServer := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerPatience, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, len(listeners))
	for _, listener := range listeners {
		go func() { failed <- httpServer.Serve(listener) }()
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	stop()
	patience, cancel := context.WithTimeout(context.Background(), shutdownPatience)
	defer cancel()
	if httpServer.Shutdown(patience) != nil {
		httpServer.Close()
	}
	return err
}
