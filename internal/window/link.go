package window

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"roost/internal/frame"
	"roost/internal/launch"
	"roost/internal/sys"
	"roost/internal/wire"
)

const (
	// attachPatience covers the restart of a session that has crashed.
	attachPatience = 30 * time.Second
	maxUnsentBytes = 1 << 20
)

// link is the window's stream to the session.
type link struct {
	socket *sys.Socket // nil while reconnecting
	calls  *frame.Calls
	// unsent is input typed while the session was away.
	unsent      [][]byte
	unsentBytes int
}

// attachment is a stream that has just been opened.
type attachment struct {
	wire.AttachResult
	socket *sys.Socket
	input  io.Reader
}

func (w *Window) connect() (attachment, error) {
	session, err := launch.Connect(w.paths)
	if err != nil {
		return attachment{}, err
	}
	a, err := w.attach(session.Client, 0)
	a.Notice = cmp.Or(a.Notice, session.Warning)
	return a, err
}

func (w *Window) attach(client *wire.Client, selected wire.ID) (a attachment, err error) {
	client.SetDeadline(time.Now().Add(attachPatience))
	a.AttachResult, err = wire.WindowAttach.Call(client, wire.AttachParams{
		Capabilities: []string{frame.Capability}, Socket: w.profile.Socket(), Profile: string(w.profile),
		SSHAuthSock: os.Getenv("SSH_AUTH_SOCK"), TabID: selected,
	})
	if err != nil {
		client.Close()
		if wire.CodeOf(err) == wire.NotSupported {
			err = fmt.Errorf(`%w; "roostctl session upgrade" moves it to the version on disk, with every tab`, err)
		}
		return a, err
	}
	conn, ahead := client.Hijack()
	a.socket, err = sys.TakeSocket(conn)
	a.input = io.MultiReader(bytes.NewReader(ahead), a.socket)
	return a, err
}

func (w *Window) attached(a attachment) {
	w.link.socket, w.link.calls = a.socket, &frame.Calls{}
	w.shown, w.stale = nil, true
	w.retract(noticeLink)
	if a.Notice != "" {
		w.warn(noticeSession, a.Notice)
	}
	if a.Outdated && w.overlay == nil {
		w.confirm("upgrade", "Upgrade the session?", "A new version of Roost is installed. Every tab keeps running.", "Upgrade", w.upgradeSession)
	}
}

// follow reads the session, and the next one after a crash or an upgrade.
func (w *Window) follow(a attachment) {
	for {
		err := w.readStream(frame.NewReader(a.input))
		a.socket.Close()
		if err == nil {
			w.end("The session has stopped.", nil)
			return
		}
		var selected wire.ID
		w.update(func() {
			w.link.calls.Abandon()
			w.link.socket, selected = nil, w.selected
			w.warn(noticeLink, "Reconnecting to the session…")
		})
		var client *wire.Client
		if errors.Is(err, errBadMessage) {
			w.end("", err)
			return
		} else if client, err = wire.Dial(w.paths.Socket); err == nil {
			a, err = w.attach(client, selected)
		}
		if err != nil {
			w.end("", fmt.Errorf("lost the session; run roost again to bring your tabs back (%w)", err))
			return
		}
		w.mu.Lock()
		w.attached(a)
		w.mu.Unlock()
	}
}

var errBadMessage = errors.New("the session sent something that this window cannot read")

// readStream returns nil if the session said that it was stopping.
func (w *Window) readStream(messages *frame.Reader) error {
	const mostUnpainted = 64
	for first, unpainted := true, 0; ; first = false {
		kind, body, err := messages.Next()
		if err != nil || kind == frame.KindStopping {
			return err
		}
		w.mu.Lock()
		if err = w.handleMessage(kind, body); first && err == nil {
			w.resumeInput()
		}
		if unpainted++; !messages.More() || unpainted == mostUnpainted {
			w.paint()
			unpainted = 0
		}
		w.mu.Unlock()
		if err != nil {
			return fmt.Errorf("%w: %w", errBadMessage, err)
		}
	}
}

// resumeInput follows the first update of a stream.
func (w *Window) resumeInput() {
	w.arrange()
	unsent := w.link.unsent
	w.link.unsent, w.link.unsentBytes = nil, 0
	for _, message := range unsent {
		w.sendInput(message)
	}
	if w.focused {
		w.sendFocus()
	}
	w.shareTheme()
	for _, b := range w.branches {
		b.asked = branchKey{}
	}
	w.welcomed.Do(func() { w.spawn(w.welcome) })
}

func (w *Window) handleMessage(kind frame.Kind, body []byte) error {
	switch kind {
	case frame.KindFrame:
		return w.applyFrame(body)
	case frame.KindUpdate:
		var update frame.Update
		if err := json.Unmarshal(body, &update); err != nil {
			return err
		}
		return w.applyUpdate(update)
	case frame.KindResponse:
		var response wire.Response
		if err := json.Unmarshal(body, &response); err != nil {
			return err
		}
		w.link.calls.Deliver(response)
	case frame.KindRequest:
		request, err := wire.ParseRequest(body)
		if err != nil {
			return err
		}
		w.spawn(func() { w.serve(request) })
	case frame.KindBanner:
		return w.applyBanner(body)
	case frame.KindNotice:
		w.warn(noticeSession, string(body))
	}
	return nil
}

// send reports whether the message went. If not, follow is about to notice.
func (w *Window) send(message []byte) bool {
	if w.link.socket == nil {
		return false
	}
	_, err := w.link.socket.Write(message)
	return err == nil
}

// sendInput keeps what a session that is restarting cannot take.
func (w *Window) sendInput(message []byte) {
	if w.send(message) {
		w.link.socket.Typed()
		return
	}
	if w.link.unsentBytes += len(message); w.link.unsentBytes <= maxUnsentBytes {
		w.link.unsent = append(w.link.unsent, slices.Clone(message))
	} else {
		w.warn(noticeSession, "Some input was not sent while the session was away.")
	}
}

var errAway = errors.New("the session is away; try again in a moment")

// Do implements wire.Caller. It is called with the lock, and waits without it.
// Input waits too, so keys typed after a command go where the command leads.
func (w *Window) Do(op string, params json.RawMessage) (json.RawMessage, error) {
	request, reply := w.link.calls.Begin(op, params)
	if !w.send(request) {
		return nil, errAway
	}
	var response wire.Response
	answered := false
	w.unlocked(func() { response, answered = <-reply })
	if !answered {
		return nil, errAway
	}
	return response.Outcome()
}

// call performs an op, and shows the person any refusal.
func call[P, R any](w *Window, op wire.Op[P, R], params P) (R, bool) {
	result, err := op.Call(w, params)
	if refusal, refused := errors.AsType[*wire.Error](err); refused {
		w.warn(noticeAction, refusal.Message)
	} else if err != nil {
		w.warn(noticeAction, err.Error())
	}
	return result, err == nil
}

// later performs an op in the background, and hands its result to then, under
// the lock. If the op fails the result is zero.
func later[P, R any](w *Window, op wire.Op[P, R], params P, then func(R)) {
	w.spawn(func() {
		w.update(func() {
			result, _ := op.Call(w, params)
			then(result)
		})
	})
}

// tell performs an op without waiting to hear how it went.
func tell[P, R any](w *Window, op wire.Op[P, R], params P) {
	if raw, err := json.Marshal(params); err == nil {
		w.send(frame.JSON(frame.KindRequest, wire.Request{ID: "0", Op: op.Name, Params: raw}))
	}
}
