package upload

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/disk"
	"roost/internal/remote"
	"roost/internal/wire"
)

const filePatience = 5 * time.Minute

// Send copies files to a host over a connection of their own, so that no key
// waits behind them. It calls starting with the index of each.
func Send(ctx context.Context, target remote.Target, choice Choice, starting func(int)) ([]wire.Upload, error) {
	if choice.Bytes > MaxDrop {
		return nil, wire.Errorf(wire.TooLarge, "those files are %d MiB, and at most %d go at once", choice.Bytes>>20, MaxDrop>>20)
	}
	conn, err := remote.Dial(ctx, target, remote.Options{})
	if err != nil {
		return nil, wire.Errorf(wire.HostUnavailable, "%v", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	uploads := make([]wire.Upload, len(choice.Paths))
	for i, path := range choice.Paths {
		starting(i)
		if uploads[i], err = put(conn, path); err != nil {
			return nil, err
		}
	}
	return uploads, nil
}

func put(conn *remote.Conn, path string) (wire.Upload, error) {
	data, err := read(path)
	if err != nil {
		return wire.Upload{}, err
	}
	name := nameFor(path)
	conn.SetDeadline(time.Now().Add(filePatience))
	stored, err := remote.Call(conn, wire.SessionPutFile, wire.PutFileParams{Name: name, Data: data})
	switch code := wire.CodeOf(err); {
	case code == wire.TooLarge || code == wire.StoreFull:
	case code != "":
		err = wire.Errorf(wire.HostUnavailable, "the host refused %s: %v", name, err)
	case err != nil:
		err = wire.Errorf(wire.HostUnavailable, "%s did not arrive: %s", name, conn.Explain(err).Reason)
	case len(stored.Path) > unix.PathMax || !isPlainPath(stored.Path) || !strings.HasSuffix(stored.Path, "/"+name) || stored.Bytes != int64(len(data)):
		err = wire.Errorf(wire.HostUnavailable, "the host did not store %s as it was sent", name)
	}
	return wire.Upload{Source: path, Name: name, Path: stored.Path, Bytes: stored.Bytes}, err
}

func read(path string) ([]byte, error) {
	data, err := disk.Read(path, MaxFile) // it may have changed since it was chosen
	if errors.Is(err, disk.ErrTooLarge) {
		return nil, wire.Errorf(wire.TooLarge, "%v", err)
	} else if err != nil {
		return nil, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return data, nil
}
