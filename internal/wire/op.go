// Package wire defines the {"op"} protocol, once, for the session and all its
// clients: each op with its parameters and result, the events, the envelopes,
// and the client that speaks them.
package wire

import (
	"encoding/json"
	"fmt"
)

// Op is a command that takes parameters P and answers with a result R.
// A field of P is required unless its tag says omitempty or omitzero.
type Op[P, R any] struct{ Name string }

// Caller sends one request and returns the result, or the server's *Error.
type Caller interface {
	Do(op string, params json.RawMessage) (json.RawMessage, error)
}

// Local is a Caller in the session's own process, which can spare a call its JSON.
type Local interface {
	Caller
	// Handler returns an op's func(P) (R, error), or nil.
	Handler(op string) any
}

// Call performs the op.
func (o Op[P, R]) Call(c Caller, params P) (R, error) {
	if local, ok := c.(Local); ok {
		if do, direct := local.Handler(o.Name).(func(P) (R, error)); direct {
			return do(params)
		}
	}
	var result R
	raw, err := o.CallRaw(c, params)
	if err != nil {
		return result, err
	}
	if err := json.Unmarshal(raw, &result); err != nil {
		return result, fmt.Errorf("reply to %s: %w", o.Name, err)
	}
	return result, nil
}

// CallRaw performs the op and leaves its result as the server wrote it.
func (o Op[P, R]) CallRaw(c Caller, params P) (json.RawMessage, error) {
	raw, err := json.Marshal(params)
	if err != nil {
		return nil, fmt.Errorf("parameters of %s: %w", o.Name, err)
	}
	return c.Do(o.Name, raw)
}

// The ops on projects and tabs.
var (
	Identify             = Op[IdentifyParams, Identity]{"identify"}
	TabList              = Op[Empty, TabListResult]{"tab.list"}
	TabOpen              = Op[TabOpenParams, TabResult]{"tab.open"}
	TabClose             = Op[TabParams, Empty]{"tab.close"}
	TabWrite             = Op[TabDataParams, Empty]{"tab.write"}
	TabResize            = Op[TabResizeParams, Empty]{"tab.resize"}
	TabDump              = Op[TabDumpParams, TabDumpResult]{"tab.dump"}
	TabDumpResolved      = Op[TabParams, TabDumpResolvedResult]{"tab.dump_resolved"}
	TabFocus             = Op[TabParams, TabFocusResult]{"tab.focus"}
	TabSetTitle          = Op[TabSetTitleParams, Empty]{"tab.set_title"}
	TabSetState          = Op[TabSetStateParams, Empty]{"tab.set_state"}
	TabSetHookActive     = Op[TabSetHookActiveParams, Empty]{"tab.set_hook_active"}
	TabAgentReport       = Op[TabAgentReportParams, TabAgentReportResult]{"tab.agent_report"}
	TabClearNotification = Op[TabClearNotificationParams, TabClearNotificationResult]{"tab.clear_notification"}
	TabReorder           = Op[TabOrder, Empty]{"tab.reorder"}
	NotificationCreate   = Op[NotificationCreateParams, Empty]{"notification.create"}
	ProjectCreate        = Op[ProjectCreateParams, ProjectResult]{"project.create"}
	ProjectEnsure        = Op[ProjectEnsureParams, ProjectEnsureResult]{"project.ensure"}
	ProjectRename        = Op[ProjectName, Empty]{"project.rename"}
	ProjectDelete        = Op[ProjectParams, Empty]{"project.delete"}
	ProjectReorder       = Op[ProjectOrder, Empty]{"project.reorder"}
)

// The ops on the session and its connections.
var (
	SessionIdentify    = Op[Empty, SessionIdentity]{"session.identify"}
	SessionStop        = Op[Empty, ReapReport]{"session.stop"}
	SessionUpgrade     = Op[Empty, Empty]{"session.upgrade"}
	SessionSetTheme    = Op[SetThemeParams, SetThemeResult]{"session.set_theme"}
	SessionSetSSHAgent = Op[SetSSHAgentParams, Empty]{"session.set_ssh_agent"}
	EventsSubscribe    = Op[SubscribeParams, SubscribeResult]{"events.subscribe"}
	WindowAttach       = Op[AttachParams, AttachResult]{"window.attach"}
	AppActivate        = Op[Empty, Empty]{"app.activate"}
)

// The ops that a session serves only when it was started with ROOST_TEST_MODE=1.
var (
	TabFeedPTYBytes    = Op[TabDataParams, Empty]{"tab.feed_pty_bytes"}
	TabCapturePTYInput = Op[TabCaptureParams, TabCaptureResult]{"tab.capture_pty_input"}
)
