package session

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/git"
	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	maxStatuses    = 1000
	contextTimeout = 5 * time.Second
)

func init() {
	handle(wire.TabContext, (*Session).describeContext, ungated|slow)
	handle(wire.ProcessSetStatus, (*Session).setStatus, 0)
	handle(wire.ProcessClearStatus, (*Session).clearStatus, 0)
	handle(wire.ProcessListStatus, (*Session).listStatuses, ungated)
}

// processStatus is a script's word on a process.
type processStatus struct {
	wire.Process
	started uint64
	tab     wire.ID // that it descends from, if any
}

// foreground says what a tab runs now, by the system's word.
func (s *Session) foreground(live *liveTab) (wire.Process, *wire.Remote) {
	return s.knownAgents().Describe(sys.Members(live.Foreground()))
}

// labelled lets a script's word on one of a tab's processes stand for its job. It needs the session's lock.
func (s *Session) labelled(id wire.ID, job wire.Process) wire.Process {
	for _, status := range slices.Backward(s.statuses) {
		if status.tab == id {
			return status.Process
		}
	}
	return job
}

// followForeground announces a change to what a tab runs.
func (s *Session) followForeground(id wire.ID) {
	live, err := s.terminal(id)
	if err != nil {
		return
	}
	live.watch.describing.Lock() // or an older look could have the last word
	defer live.watch.describing.Unlock()
	job, remote := s.foreground(live)
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error {
		watch := &live.watch
		if job = tx.labelled(id, job); job.PID != 0 && !reflect.DeepEqual(job, watch.job) {
			if watch.job.PID != 0 || job.PID != live.program.PID || job.Metadata != nil { // that a tab starts with its program is no news
				tx.emit(wire.ProcessChanged.Event(wire.ProcessChange{TabID: id, Process: job}))
			}
			watch.job = job
		}
		if !reflect.DeepEqual(remote, watch.remote) {
			watch.remote, watch.remoteGroup, watch.remoteCwd = remote, live.Foreground(), ""
			tx.emit(wire.RemoteChanged.Event(wire.RemoteChange{TabID: id, Remote: remote}))
		}
		return nil
	})
}

func (s *Session) describeContext(_ *call, p wire.TabContextParams) (result wire.Context, err error) {
	live, err := s.terminal(p.TabID)
	if err != nil {
		return result, err
	}
	result.Process, result.Remote = s.foreground(live)
	reportsCwd := true
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		result.Cwd, result.Process, reportsCwd = tab.Cwd, tx.labelled(tab.ID, result.Process), tab.Agent.Shell != agent.ShellUnknown
		if result.Remote != nil {
			result.RemoteCwd = live.watch.remoteCwd
		}
		return nil
	})
	if !reportsCwd {
		result.Cwd = live.directory(result.Cwd)
	}
	err = cmp.Or(err, live.Read(func(t *vt.Terminal) { result.Cols, result.Rows = t.Size() }))
	if err == nil && p.Git && result.Remote == nil {
		ctx, cancel := context.WithTimeout(context.Background(), contextTimeout)
		defer cancel()
		result.Git = git.Context(ctx, result.Cwd)
	}
	return result, err
}

func (s *Session) setStatus(_ *call, p wire.Process) (wire.Empty, error) {
	process, alive := sys.Inspect(p.PID)
	if !alive || p.PID <= 0 {
		return wire.Empty{}, wire.Errorf(wire.NotFound, "process %d not found", p.PID)
	} else if ownerBytes(nil, agent.Report{Source: p.Name, Detail: p.Category, Metadata: p.Metadata}) > maxNameBytes {
		return wire.Empty{}, wire.Errorf(wire.TooLarge, "a status is at most %d bytes", maxNameBytes)
	}
	status := processStatus{p, process.Started, s.tabAbove(p.PID)}
	status.Metadata = map[string]string{}
	maps.Copy(status.Metadata, p.Metadata)
	err := s.commit(func(tx *tx) error {
		if i := slices.IndexFunc(tx.statuses, func(other processStatus) bool { return other.PID == p.PID }); i >= 0 {
			tx.statuses[i] = status
		} else if len(tx.statuses) >= maxStatuses {
			return wire.Errorf(wire.TooLarge, "%d processes have a status, which is the most that can", maxStatuses)
		} else {
			tx.statuses = append(tx.statuses, status)
		}
		if identity := (agent.Identity{PID: p.PID, Started: process.Started}); !tx.awaitedStatus[identity] {
			tx.awaitedStatus[identity] = true
			go s.clearStatusAtExit(identity)
		}
		return nil
	})
	s.followForeground(status.tab)
	return wire.Empty{}, err
}

func (s *Session) clearStatusAtExit(process agent.Identity) {
	_ = awaitExit(process) // if it cannot be waited for, it cannot be kept true
	s.mu.Lock()
	delete(s.awaitedStatus, process)
	s.mu.Unlock()
	s.dropStatus(func(status processStatus) bool { return status.PID == process.PID && status.started == process.Started })
}

func (s *Session) clearStatus(_ *call, p wire.ProcessRef) (wire.Empty, error) {
	s.dropStatus(func(status processStatus) bool { return status.PID == p.PID })
	return wire.Empty{}, nil
}

func (s *Session) dropStatus(matches func(processStatus) bool) {
	var tab wire.ID
	s.mu.Lock()
	if i := slices.IndexFunc(s.statuses, matches); i >= 0 {
		tab = s.statuses[i].tab
		s.statuses = slices.Delete(s.statuses, i, i+1)
	}
	s.mu.Unlock()
	s.followForeground(tab)
}

func (s *Session) listStatuses(*call, wire.Empty) (wire.Processes, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := wire.Processes{Processes: []wire.Process{}}
	for _, status := range s.statuses {
		list.Processes = append(list.Processes, status.Process)
	}
	return list, nil
}
