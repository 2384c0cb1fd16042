package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"slices"
	"time"

	"roost/internal/journal"
	"roost/internal/keeper"
	"roost/internal/store"
	"roost/internal/vt"
	"roost/internal/wire"
)

// FormatsCommand asks a binary which formats it can take over from.
const FormatsCommand = "formats"

const formatsPatience = 5 * time.Second

// written has the version of each thing that one session leaves for the next.
var written = map[string]int{
	"keeper": keeper.Version, "journal": journal.Version, "facts": factsVersion,
	"snapshot": vt.SnapshotVersion, "state": store.Version,
}

// PrintFormats answers FormatsCommand with the versions that this binary reads.
func PrintFormats(out io.Writer) error {
	readable := map[string][]int{}
	for format, version := range written {
		readable[format] = []int{version}
	}
	return json.NewEncoder(out).Encode(readable)
}

// checkSuccessor finds out, while nothing is at stake, whether a binary runs
// and could take over.
func checkSuccessor(binary string) error {
	ctx, cancel := context.WithTimeout(context.Background(), formatsPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, FormatsCommand)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s does not run: %w", binary, cmp.Or(ctx.Err(), err))
	}
	var readable map[string][]int
	if json.Unmarshal(out, &readable) != nil {
		return fmt.Errorf("%s is not roost-session", binary)
	}
	for _, format := range slices.Sorted(maps.Keys(written)) {
		if !slices.Contains(readable[format], written[format]) {
			return fmt.Errorf("%s cannot read %s format %d", binary, format, written[format])
		}
	}
	return nil
}

// outdated reports whether the session's binary has been replaced on disk.
func (s *Session) outdated() bool {
	onDisk, err := os.Stat(s.keeper.Greeting.Binary)
	return err == nil && s.binary != nil && !os.SameFile(onDisk, s.binary)
}

// upgradeSession answers once no further client can reach this session. The
// caller learns the outcome from the next one's session.identify.
func (s *Session) upgradeSession(*call, wire.Empty) (wire.Empty, error) {
	if err := cmp.Or(checkSuccessor(s.keeper.Greeting.Binary), s.keeper.Sync()); err != nil {
		return wire.Empty{}, wire.Errorf(wire.NotSupported, "%v; the session carries on as it was", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return wire.Empty{}, errStopping
	}
	s.upgrading = true
	for _, socket := range s.sockets() {
		socket.listener.Close() // the keeper's duplicate goes on queueing clients
	}
	go s.ending.Do(s.handOver)
	return wire.Empty{}, nil
}

// handOver leaves everything as a crash would, but with no request half done.
func (s *Session) handOver() {
	slog.Info("upgrading", "binary", s.keeper.Greeting.Binary)
	s.clients.finish()
	s.gate.Lock()
	s.mu.Lock()
	tabs := slices.Collect(maps.Values(s.live))
	s.mu.Unlock()
	for _, tab := range tabs {
		tab.Freeze()
	}
	s.saver.writing.Lock()
	if err := s.keeper.Sync(); err != nil {
		slog.Error("upgrading with no keeper", "error", err)
	}
	s.keeper.Upgrade()
	close(s.finished)
}
