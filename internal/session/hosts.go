package session

import (
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/hooks"
	"roost/internal/upload"
	"roost/internal/wire"
)

func init() {
	forward(wire.HostAdd)
	forward(wire.HostRemove)
	forward(wire.HostList)
	forward(wire.HostConnect)
	forward(wire.HostDisconnect)
	forward(wire.HostStatus)

	handle(wire.SessionPutFile, (*Session).putFile, slow)
	handle(wire.SessionSetAgentHooks, (*Session).raiseHooks, ungated|slow)
}

var uploads upload.Store

func (s *Session) putFile(_ *call, p wire.PutFileParams) (wire.PutFileResult, error) {
	path, err := uploads.Put(p.Name, p.Data)
	return wire.PutFileResult{Path: path, Bytes: int64(len(p.Data))}, err
}

func (s *Session) raiseHooks(_ *call, p wire.RaiseHooksParams) (wire.HookOutcome, error) {
	known, unknown := config.Allow(p.Agents)
	if len(known.Agents) == 0 || slices.ContainsFunc(p.Agents, blank) {
		return wire.HookOutcome{}, wire.Errorf(wire.InvalidParam, "agents must have one of %s, and no blank name", strings.Join(config.HookAgents, ", "))
	} else if err := checkLength("a client's name", p.Client); err != nil {
		return wire.HookOutcome{}, err
	}
	outcome, err := hooks.New(s.paths, hooks.Client(p.Client)).Install(known.Agents)
	for _, name := range unknown { // the window may be newer
		outcome.Skipped = append(outcome.Skipped, wire.HookSkip{Agent: name, Reason: "unknown"})
	}
	return outcome, err
}
