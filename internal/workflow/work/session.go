package work

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"roost/internal/config"
	"roost/internal/launch"
	"roost/internal/wire"
)

// starting lets one job of a fan-out start the session, and the rest find it.
var starting sync.Mutex

// ensureSession starts the Roost session if none is running, and returns its socket.
func ensureSession() (string, error) {
	starting.Lock()
	defer starting.Unlock()
	paths, err := config.FindPaths()
	if err != nil {
		return "", err
	}
	// Every tab inherits the session's environment, and this process may have that of another run.
	session, err := launch.ConnectWith(paths, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "ANTHROPIC_") || len(findSecrets([]string{variable})) > 0
	}))
	if err != nil {
		return "", err
	}
	return paths.Socket, session.Close()
}

// Subscribe returns a session's commits from now on. The channel closes with the connection.
func Subscribe(ctx context.Context, socket string) (<-chan wire.Push, error) {
	stream, err := launch.Dial(ctx, socket)
	if err != nil {
		return nil, err
	}
	if _, err := wire.EventsSubscribe.Call(stream, wire.SubscribeParams{}); err != nil {
		return nil, err
	}
	pushes := make(chan wire.Push, 1024)
	go func() {
		defer close(pushes)
		for push, err := stream.Next(); err == nil && !push.Terminal(); push, err = stream.Next() {
			select {
			case pushes <- push:
			case <-ctx.Done():
			}
		}
	}()
	return pushes, nil
}
