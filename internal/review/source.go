package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"roost/internal/config"
	"roost/internal/git"
	"roost/internal/watch"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	settle = 150 * time.Millisecond
	// patience covers a prompt that waits for its agent.
	patience = time.Minute
)

// session keeps the comments. The diff needs only git.
type session struct {
	socket string
	ref    wire.ReviewRef
}

// snapshot is the working tree at one moment.
type snapshot struct {
	wire.ReviewChanges
	// alone says that no session is running.
	alone bool
	err   error
}

type (
	commentsChanged []wire.Comment
	trouble         struct{ error }
)

func findSession(dir string) (s session, err error) {
	paths, err := config.FindPaths()
	if err != nil {
		return s, err
	}
	s.socket = cmp.Or(os.Getenv("ROOST_SOCKET"), paths.Socket)
	s.ref.TabID, _ = workspace.ParseID(os.Getenv("ROOST_TAB_ID"))
	s.ref.Dir, err = filepath.Abs(dir)
	return s, err
}

// call dials anew each time, and so outlives any session.
func call[P, R any](s session, op wire.Op[P, R], params P) (result R, err error) {
	client, err := wire.Dial(s.socket)
	if err != nil {
		return result, err
	}
	defer client.Close()
	client.SetDeadline(time.Now().Add(patience))
	return op.Call(client, params)
}

// explain words a failed call for a person.
func explain(err error) string {
	if errors.Is(err, wire.ErrConnection) {
		return "no session is running to keep comments; start one with roost"
	}
	return wire.AsError(err).Message
}

func (s session) read() (read snapshot) {
	ctx := context.Background()
	review, err := call(s, wire.ReviewGet, s.ref)
	if read.alone = errors.Is(err, wire.ErrConnection); read.alone {
		review.Dir, err = git.In(s.ref.Dir).Top(ctx)
		review.Name, review.Base = filepath.Base(review.Dir), "HEAD"
	}
	read.Review = review
	if err == nil {
		read.Files, err = git.ReadDiff(ctx, review.Dir, review.Against)
	}
	if err != nil {
		read.err = errors.New(explain(err))
	}
	return read
}

// follow sends the first snapshot, and another after each change to the tree.
func (s session) follow(first snapshot, send func(tea.Msg)) {
	send(first)
	if first.err != nil {
		return
	}
	s.ref.Dir = first.Dir // a folder inside it may go
	go s.followComments(first.Dir, send)
	var ignored atomic.Pointer[map[string]bool]
	ignored.Store(&map[string]bool{})
	changes, err := watch.New(settle, func(path string) bool { return (*ignored.Load())[path] })
	if err != nil {
		send(trouble{fmt.Errorf("cannot follow the working tree: %w", err)})
		return
	}
	for {
		folders, skipped := survey(first.Dir)
		ignored.Store(&skipped)
		if err := changes.Set(folders); err != nil {
			send(trouble{fmt.Errorf("cannot follow all of the working tree: %w", err)})
		}
		<-changes.Changed
		began := time.Now()
		send(s.read())
		time.Sleep(time.Since(began)) // so that a busy tree does not keep git running
	}
}

// survey lists the folders in which a change can alter the diff, and the paths that git ignores.
func survey(top string) (folders []string, ignored map[string]bool) {
	ctx, repo := context.Background(), git.In(top)
	ignored = map[string]bool{filepath.Join(top, ".git"): true}
	entries, _ := repo.List(ctx, "status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=normal", "--ignore-submodules")
	for _, entry := range entries {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			ignored[filepath.Join(top, path)] = true
		}
	}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		} else if ignored[path] || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		folders = append(folders, path)
		return nil
	})
	// A commit or a checkout changes the diff without touching a file.
	if dir := repo.Ask(ctx, "rev-parse", "--absolute-git-dir"); dir != "" {
		folders = append(folders, dir, filepath.Join(dir, "logs"))
	}
	return folders, ignored
}

// followComments hears of those that are made or sent elsewhere, such as in a browser.
func (s session) followComments(dir string, send func(tea.Msg)) {
	for {
		client, err := wire.Dial(s.socket)
		if err != nil {
			return
		}
		if _, err := wire.EventsSubscribe.Call(client, wire.SubscribeParams{}); err != nil {
			client.Close()
			return
		}
		if review, err := call(s, wire.ReviewGet, s.ref); err == nil {
			send(commentsChanged(review.Comments))
		}
		for push, err := client.Next(); err == nil; push, err = client.Next() {
			for _, event := range push.Events {
				if change, ok := wire.ReviewChanged.Match(event); ok && change.Dir == dir {
					send(commentsChanged(change.Comments))
				}
			}
		}
		client.Close() // the session that follows a crash has the same socket
	}
}
