package session

import (
	"encoding/json"
	"errors"

	"roost/internal/terminal"
	"roost/internal/wire"
)

// call says where a request came from.
type call struct {
	id     string
	socket *socket
	client *client // nil for a request on a window's stream
	window *window // set for one
	// cmd and token are those of a request in the {"cmd"} dialect.
	cmd, token string
	// owns makes the tabs that the request opens the orchestrator's.
	owns bool
	// seen is set for a request that a person has allowed; see [card].
	seen map[wire.ID]float64
}

type traits uint8

const (
	// ungated handlers open and close no tab, or wait for those that do.
	ungated traits = 1 << iota
	testOnly
	needsWindow
	// slow handlers may wait, so a window's stream does not wait for them.
	slow
)

type handler struct {
	traits traits
	run    func(*Session, *call, json.RawMessage) (json.RawMessage, error)
}

// handlers is the one table of what the session does. The core's lines are
// below; each feature adds its own, beside its handlers.
var handlers = map[string]handler{}

func init() {
	handle(wire.Identify, (*Session).identify, ungated)
	handle(wire.SessionIdentify, (*Session).identifySession, ungated)
	handle(wire.SessionStop, (*Session).stopSession, ungated)
	handle(wire.SessionUpgrade, (*Session).upgradeSession, ungated)
	handle(wire.SessionSetTheme, (*Session).setTheme, 0)
	handle(wire.SessionSetSSHAgent, (*Session).setSSHAgent, 0)
	handle(wire.EventsSubscribe, (*Session).subscribe, ungated)
	handle(wire.WindowAttach, (*Session).attach, ungated)

	handle(wire.ProjectCreate, (*Session).createProject, 0)
	handle(wire.ProjectEnsure, (*Session).ensureProject, 0)
	handle(wire.ProjectRename, (*Session).renameProject, 0)
	handle(wire.ProjectDelete, (*Session).deleteProject, 0)
	handle(wire.ProjectReorder, (*Session).reorderProjects, 0)

	handle(wire.TabList, (*Session).listTabs, ungated)
	handle(wire.TabOpen, (*Session).openTab, 0)
	handle(wire.TabClose, (*Session).closeTab, 0)
	handle(wire.TabFocus, (*Session).focusTab, 0)
	handle(wire.TabSetTitle, (*Session).setTitle, 0)
	handle(wire.TabReorder, (*Session).reorderTabs, 0)

	handle(wire.PaneList, (*Session).listPanes, ungated)
	handle(wire.PaneSplit, (*Session).splitPane, 0)
	handle(wire.PaneClose, (*Session).closePane, 0)
	handle(wire.PaneSwap, (*Session).swapPanes, 0)
	handle(wire.PaneZoom, (*Session).zoomPane, 0)
	handle(wire.PaneSetRatio, (*Session).setRatio, 0)
	handle(wire.PaneEqualize, (*Session).equalizePanes, 0)

	handle(wire.TabReadText, (*Session).readText, ungated)
	handle(wire.TabLocate, (*Session).locate, ungated)
	handle(wire.TabGit, (*Session).gitStatus, ungated|slow)
	handle(wire.TabWrite, (*Session).writeTab, 0)
	handle(wire.TabPrompt, (*Session).promptTab, ungated|slow)
	handle(wire.TabSendFile, (*Session).sendFile, 0)
	handle(wire.TabResize, (*Session).resizeTab, 0)
	handle(wire.TabTail, (*Session).tailTab, ungated)
	handle(wire.TabDump, (*Session).dumpTab, ungated)
	handle(wire.TabDumpResolved, (*Session).dumpResolved, ungated)
	handle(wire.TabFeedPTYBytes, (*Session).feedTab, testOnly)
	handle(wire.TabCapturePTYInput, (*Session).captureInput, testOnly)

	handle(wire.TabAgentReport, (*Session).reportAgent, 0)
	handle(wire.AgentResume, (*Session).resumeAgents, ungated|slow)
	handle(wire.AgentRelaunch, (*Session).relaunchAgent, 0)
	handle(wire.TabSetState, (*Session).setState, 0)
	handle(wire.TabSetHookActive, (*Session).setHookActive, 0)
	handle(wire.NotificationCreate, (*Session).createNotification, 0)
	handle(wire.TabClearNotification, (*Session).clearNotification, 0)

	handle(wire.AppActivate, (*Session).activate, ungated|slow)
	forward(wire.AgentSetHooks)
	forward(wire.AppScreenshot)
	forward(wire.AppRenderStats)
	forward(wire.AppSidebarDump)
	forward(wire.AppWindowMetrics)
	forward(wire.AppNoticeDump)
	forward(wire.AppSelectedTabID)
	forward(wire.AppTerminalFocused)
	forward(wire.AppCursorShape)
	forward(wire.PaletteOpen)
	forward(wire.PaletteShow)
	forward(wire.PaletteQuery)
	forward(wire.PaletteActivate)
	forward(wire.PaletteDismiss)
	forward(wire.PalettePresent)
	forward(wire.SelectionSet)
	forward(wire.SelectionClear)
	forward(wire.SelectionDump)
	forward(wire.ClipboardDump)
	forward(wire.ClipboardWrite)
}

// direct has, for each op, what binds its typed handler to a call.
var direct = map[string]func(*Session, *call) any{}

func handle[P, R any](op wire.Op[P, R], do func(*Session, *call, P) (R, error), traits traits) {
	perform := func(s *Session, c *call, params P) (R, error) {
		if traits&ungated == 0 {
			s.gate.RLock()
			defer s.gate.RUnlock()
		}
		result, err := do(s, c, params)
		switch {
		case errors.Is(err, terminal.ErrClosed):
			err = wire.Errorf(wire.NotFound, "%v", err)
		case errors.Is(err, terminal.ErrInputFull):
			err = wire.Errorf(wire.TooLarge, "%v", err)
		}
		return result, err
	}
	request := func(s *Session, c *call, params P) (result R, err error) {
		if describe, guarded := deeds[op.Name].(func(*Session, P) deed); guarded {
			err = s.admit(c, op.Name, func() deed { return describe(s, params) }, func(allowed *call) error {
				_, err := perform(s, allowed, params)
				return err
			})
		}
		if err != nil {
			return result, err
		}
		return perform(s, c, params)
	}
	direct[op.Name] = func(s *Session, c *call) any { return func(params P) (R, error) { return request(s, c, params) } }
	handlers[op.Name] = handler{traits, func(s *Session, c *call, raw json.RawMessage) (json.RawMessage, error) {
		params, err := op.DecodeParams(raw)
		if err == nil {
			err = refuseRefs(params)
		}
		if err != nil {
			return nil, err
		}
		result, err := request(s, c, params)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}}
}

func (s *Session) dispatch(c *call, request wire.Request) (json.RawMessage, error) {
	h, known := handlers[request.Op]
	switch {
	case !known:
		return nil, wire.Errorf(wire.UnknownOp, "there is no op %.80q", request.Op)
	case s.isForHost(c, request):
		return s.askWindow(c, request.Op, request.Params)
	case h.traits&testOnly != 0 && !s.testMode:
		return nil, wire.Errorf(wire.NotEnabled, "%s needs a session started with ROOST_TEST_MODE=1", request.Op)
	}
	return h.run(s, c, request.Params)
}
