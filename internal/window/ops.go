package window

import (
	"encoding/json"

	"roost/internal/frame"
	"roost/internal/wire"
)

// served has the ops that the session passes on to a window.
var served = map[string]func(*Window, json.RawMessage) (json.RawMessage, error){}

func init() {
	serve(wire.PaletteOpen, (*Window).servePaletteOpen)
	serve(wire.PaletteShow, func(w *Window, _ wire.Empty) (wire.PaletteState, error) { return w.paletteState(), nil })
	serve(wire.PaletteQuery, (*Window).servePaletteQuery)
	serve(wire.PaletteActivate, (*Window).servePaletteActivate)
	serve(wire.PaletteDismiss, (*Window).servePaletteDismiss)
	serve(wire.PalettePresent, (*Window).servePalettePresent)

	serve(wire.AppActivate, (*Window).serveActivate)
	serve(wire.AppScreenshot, (*Window).serveScreenshot)
	serve(wire.AppRenderStats, (*Window).serveRenderStats)
	serve(wire.AppSidebarDump, (*Window).serveSidebarDump)
	serve(wire.AppWindowMetrics, (*Window).serveWindowMetrics)
	serve(wire.AppNoticeDump, (*Window).serveNoticeDump)
	serve(wire.AppSelectedTabID, func(w *Window, _ wire.Empty) (wire.TabParams, error) {
		return wire.TabParams{TabID: w.selected}, nil
	})
	serve(wire.AppTerminalFocused, func(w *Window, _ wire.Empty) (wire.TerminalFocused, error) {
		return wire.TerminalFocused{Focused: w.selected != 0 && w.overlay == nil}, nil
	})
	serve(wire.AppToggleSidebar, func(w *Window, _ wire.Empty) (wire.SidebarVisible, error) {
		w.toggleSidebar()
		w.stale = true
		return wire.SidebarVisible{Visible: w.sidebarWidth() > 0}, nil
	})
	serve(wire.AppCursorShape, (*Window).servePointerShape)

	serve(wire.AgentSetHooks, (*Window).serveSetHooks)

	serve(wire.SelectionSet, (*Window).serveSelectionSet)
	serve(wire.SelectionClear, (*Window).serveSelectionClear)
	serve(wire.SelectionDump, (*Window).serveSelectionDump)
	serve(wire.ClipboardDump, (*Window).serveClipboardDump)
	serve(wire.ClipboardWrite, (*Window).serveClipboardWrite)
}

func serve[P, R any](op wire.Op[P, R], do func(*Window, P) (R, error)) {
	served[op.Name] = func(w *Window, raw json.RawMessage) (json.RawMessage, error) {
		params, err := op.DecodeParams(raw)
		if err != nil {
			return nil, err
		}
		wire.EachID(&params, w.localize)
		result, err := do(w, params)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// serve answers once what the op did is on the screen.
func (w *Window) serve(request wire.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	response, socket := wire.Response{ID: request.ID}, w.local.socket
	err := error(wire.Errorf(wire.UnknownOp, "this window does not know %.80q", request.Op))
	if do := served[request.Op]; do != nil {
		response.Result, err = do(w, request.Params)
	}
	response.OK = err == nil
	if err != nil {
		response.Error = wire.AsError(err)
	}
	if w.stale {
		w.paint()
	}
	if w.local.socket == socket { // the next session would take the id for one of its own
		w.local.send(frame.JSON(frame.KindResponse, response))
	}
}

func invalid(err error) error { return wire.Errorf(wire.InvalidParam, "%v", err) }

func (w *Window) serveActivate(wire.Empty) (wire.Empty, error) {
	w.host.Raise()
	w.stale = true
	return wire.Empty{}, nil
}
