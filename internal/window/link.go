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
	"roost/internal/remote"
	"roost/internal/sys"
	"roost/internal/wire"
)

const (
	// attachPatience covers the restart of a session that has crashed.
	attachPatience = 30 * time.Second
	maxUnsentBytes = 1 << 20
)

// link is the window's stream to one session: this machine's, or a host's.
type link struct {
	number int         // of the host, which is 0 for this machine
	label  string      // of the host, which is empty for this machine
	host   *remoteHost // nil for this machine
	// sessionID is that of the latest stream.
	sessionID string
	model
	stream // zero while there is none
	// unsent is input typed while this machine's session was away.
	unsent      [][]byte
	unsentBytes int
	inputs      int // counts keys and pastes
}

type stream struct {
	socket  *sys.Socket
	calls   *frame.Calls
	waiting int  // calls
	greeted bool // its first update has come
	// Only a host's stream has these, as the window may never wait to write to one.
	outbox *sys.Outbox
	pulse  *remote.Pulse
	// shown and area are what the session was last told.
	shown []frame.Show
	area  frame.Area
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

func (w *Window) attach(client *wire.Client, selected wire.ID) (attachment, error) {
	client.SetDeadline(time.Now().Add(attachPatience))
	result, err := wire.WindowAttach.Call(client, wire.AttachParams{
		Capabilities: []string{frame.Capability}, Socket: w.profile.Socket(), Profile: string(w.profile),
		SSHAuthSock: os.Getenv("SSH_AUTH_SOCK"), TabID: selected,
	})
	if err != nil {
		client.Close()
		if wire.CodeOf(err) == wire.NotSupported {
			err = fmt.Errorf(`%w; "roostctl session upgrade" moves it to the version on disk, with every tab`, err)
		}
		return attachment{}, err
	}
	return takeStream(client, result)
}

func takeStream(client *wire.Client, result wire.AttachResult) (attachment, error) {
	conn, ahead := client.Hijack()
	socket, err := sys.TakeSocket(conn)
	return attachment{result, socket, io.MultiReader(bytes.NewReader(ahead), socket)}, err
}

func (w *Window) attached(a attachment) {
	w.local.stream, w.stale = stream{socket: a.socket, calls: &frame.Calls{}}, true
	w.local.sessionID = a.SessionID
	w.retract(noticeLink)
	if a.Notice != "" {
		w.warn(noticeSession, a.Notice)
	}
	if a.Outdated && w.overlay == nil {
		w.confirm("upgrade", "Upgrade the session?", "A new version of Roost is installed. Every tab keeps running.", "Upgrade", w.upgradeSession)
	}
}

func (l *link) detached() {
	if l.socket != nil {
		l.calls.Abandon()
		l.stream = stream{}
	}
}

// follow reads this machine's session, and the next one after a crash or an upgrade.
func (w *Window) follow(a attachment) {
	for {
		err := w.readStream(w.local, a)
		a.socket.Close()
		if err == nil {
			w.end("The session has stopped.", nil)
			return
		}
		var selected wire.ID
		w.update(func() {
			w.local.detached()
			selected = w.local.selected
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
func (w *Window) readStream(l *link, a attachment) error {
	const mostUnpainted = 64
	messages := frame.NewReader(a.input)
	if l.host != nil {
		messages.Limit = remote.MaxMessage
	}
	for unpainted := 0; ; {
		kind, body, err := messages.Next()
		if err != nil || kind == frame.KindStopping {
			return err
		}
		w.mu.Lock()
		if l.socket != a.socket { // the person has hung up on a host
			w.mu.Unlock()
			return io.EOF
		}
		if err = w.handleMessage(l, kind, body); !l.greeted && err == nil {
			w.greet(l)
		} else if err != nil && l.host != nil {
			w.forget(l) // nobody may draw what was half applied
		}
		if unpainted++; err == nil && (!messages.More() || unpainted == mostUnpainted) {
			w.paint()
			unpainted = 0
		}
		w.mu.Unlock()
		if err != nil {
			return fmt.Errorf("%w: %w", errBadMessage, err)
		}
	}
}

// greet follows the first update of a stream.
func (w *Window) greet(l *link) {
	l.greeted = true
	w.arrange()
	unsent := l.unsent
	l.unsent, l.unsentBytes = nil, 0
	for _, message := range unsent {
		w.sendInput(l, message)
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

func (w *Window) handleMessage(l *link, kind frame.Kind, body []byte) error {
	switch kind {
	case frame.KindFrame:
		if err := w.applyFrame(l, body); err != nil || l.host == nil {
			return err
		}
		return w.weighScreens(l, len(body))
	case frame.KindUpdate:
		var update frame.Update
		if err := l.decode(body, &update); err != nil {
			return err
		} else if err := l.host.admit(&update); err != nil {
			return err
		}
		w.raiseMissedBanners(l, update)
		return w.applyUpdate(l, update)
	case frame.KindResponse:
		var response wire.Response
		if err := l.decode(body, &response); err != nil {
			return err
		}
		l.calls.Deliver(response)
	case frame.KindRequest:
		request, err := wire.ParseRequest(body)
		if err != nil {
			return err
		} else if l.host != nil {
			l.send(frame.JSON(frame.KindResponse, wire.Response{ID: request.ID, Error: errServesNoHost}))
		} else {
			w.spawn(func() { w.serve(request) })
		}
	case frame.KindBanner:
		var b frame.Banner
		if err := l.decode(body, &b); err != nil {
			return err
		}
		w.applyBanner(l, b)
	case frame.KindNotice:
		w.relayNotice(l, string(body))
	}
	return nil
}

func (l *link) decode(data []byte, value any) error {
	if l.number == 0 {
		return json.Unmarshal(data, value)
	}
	return remote.Decode(l.number, data, value)
}

// send reports whether the message went. If not, its reader is about to notice.
func (l *link) send(message []byte) bool {
	if l.socket == nil {
		return false
	} else if l.outbox != nil {
		l.outbox.Send(message)
		return true
	}
	_, err := l.socket.Write(message)
	return err == nil
}

// expect notes that an answer is due from a host.
func (l *link) expect() {
	if l.pulse != nil {
		l.pulse.Expect()
	}
}

// quiet reports whether one is overdue.
func (l *link) quiet() bool { return l.pulse != nil && l.pulse.Quiet() }

// sendInput keeps what a session that is restarting cannot take. A host may be
// away for hours, after which the keys could mean something else.
func (w *Window) sendInput(l *link, message []byte) {
	l.inputs++
	if l.send(message) {
		l.socket.Typed()
		l.expect()
	} else if l.host != nil {
		w.warn(noticeAction, "Not sent: "+l.label+" is not connected.")
	} else if l.unsentBytes += len(message); l.unsentBytes <= maxUnsentBytes {
		l.unsent = append(l.unsent, slices.Clone(message))
	} else {
		w.warn(noticeSession, "Some input was not sent while the session was away.")
	}
}
