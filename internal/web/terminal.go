package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/danielgtaylor/huma/v2"

	"roost/internal/config"
	"roost/internal/frame"
	"roost/internal/launch"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/web/api"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// terminalLink joins a page's WebSocket to the session's frames of one tab.
type terminalLink struct {
	tab     wire.ID
	page    *websocket.Conn
	session io.Writer
	screen  screenCopy
}

func (s *server) routeTerminal(mux *http.ServeMux) {
	op := operation(http.MethodGet, "/tabs/{id}/terminal", "Watch a tab and type in it")
	op.Description = "A WebSocket of JSON messages: TerminalInput from the client, TerminalOutput to it."
	op.Parameters = []*huma.Param{{Name: "id", In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}}}
	op.Responses = map[string]*huma.Response{"101": {Description: "The WebSocket is open.", Content: map[string]*huma.MediaType{
		"application/json": {Schema: &huma.Schema{OneOf: []*huma.Schema{schemaOf[api.TerminalInput](s), schemaOf[api.TerminalOutput](s)}}},
	}}}
	s.api.OpenAPI().AddOperation(&op)
	mux.HandleFunc(op.Method+" "+op.Path, s.serveTerminal)
}

func (s *server) serveTerminal(w http.ResponseWriter, r *http.Request) {
	tab, err := workspace.ParseID(r.PathValue("id"))
	if err != nil {
		refuse(w, http.StatusNotFound, "No tab has that id.")
		return
	}
	// The guard has checked the origin, and knows the public one too.
	page, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true, CompressionMode: websocket.CompressionContextTakeover})
	if err != nil {
		return
	}
	defer page.Close(websocket.StatusNormalClosure, "")
	page.SetReadLimit(wire.MaxLine)
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()

	session, err := launch.Dial(ctx, s.roost.Socket)
	if err == nil {
		_, err = wire.WindowAttach.Call(session, wire.AttachParams{Capabilities: []string{frame.Capability}, Guest: true})
	}
	if err != nil {
		_ = wsjson.Write(ctx, page, api.TerminalOutput{Notice: describe(err).Message})
		return
	}
	settings := config.Load(s.roost.Config)
	conn, ahead := session.Hijack()
	link := &terminalLink{tab: tab, page: page, session: conn, screen: screenCopy{theme: &vt.DefaultPalette}}
	if chosen, ok := theme.Named(settings.Theme.Value); ok {
		link.screen.theme = &chosen.Palette
	}
	_ = wsjson.Write(ctx, page, api.TerminalOutput{Font: &api.Font{Family: settings.FontFamily, Size: settings.FontSize}})
	link.show(api.View{})
	for _, half := range []func(context.Context){link.passInput, link.ping} {
		go func() {
			half(ctx)
			hangUp()
		}()
	}
	link.passOutput(ctx, frame.NewReader(io.MultiReader(bytes.NewReader(ahead), conn)))
}

// ping notices a page that has lost its network, so that the tab gets its size back.
func (l *terminalLink) ping(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
		}
		patience, cancel := context.WithTimeout(ctx, heartbeat)
		err := l.page.Ping(patience)
		cancel()
		if err != nil {
			return
		}
	}
}

func (l *terminalLink) passOutput(ctx context.Context, messages *frame.Reader) {
	for {
		kind, body, err := messages.Next()
		if err != nil {
			return
		}
		output, err := l.translate(kind, body)
		if err != nil || output != nil && (wsjson.Write(ctx, l.page, output) != nil || output.Gone != "") {
			return
		}
	}
}

// translate returns nil for a message that a page has no use for.
func (l *terminalLink) translate(kind frame.Kind, body []byte) (*api.TerminalOutput, error) {
	switch kind {
	case frame.KindFrame:
		_, body, err := frame.SplitTab(body)
		if err != nil {
			return nil, err
		}
		screen, err := l.screen.apply(body)
		return &api.TerminalOutput{Screen: screen}, err
	case frame.KindUpdate:
		var update frame.Update
		err := json.Unmarshal(body, &update)
		if err == nil && update.Layout != nil && update.Layout.ProjectOf(l.tab) == nil {
			return &api.TerminalOutput{Gone: "This tab has closed."}, nil
		}
		return nil, err
	case frame.KindNotice:
		return &api.TerminalOutput{Notice: string(body)}, nil
	}
	return nil, nil
}

func (l *terminalLink) passInput(ctx context.Context) {
	for {
		var input api.TerminalInput
		if wsjson.Read(ctx, l.page, &input) != nil {
			return
		}
		switch {
		case input.Key != nil:
			key := vt.Key{Code: input.Key.Code, Mods: input.Key.Mods, Text: input.Key.Text}
			l.send(frame.AppendKey(l.begin(frame.KindKey), key))
		case input.Mouse != nil:
			mouse := vt.Mouse{X: input.Mouse.X, Y: input.Mouse.Y, Button: input.Mouse.Button}
			l.send(frame.AppendMouse(l.begin(frame.KindMouse), mouse))
			mouse.Action = vt.MouseRelease
			if mouse.Button < vt.WheelUp {
				l.send(frame.AppendMouse(l.begin(frame.KindMouse), mouse))
			}
		case input.Paste != "":
			l.send(append(l.begin(frame.KindPaste), input.Paste...))
		case input.View != nil:
			l.show(*input.View)
		case input.Ack:
			l.send(l.begin(frame.KindAck))
		}
	}
}

func (l *terminalLink) show(view api.View) {
	l.send(frame.JSON(frame.KindShow, []frame.Show{{Tab: l.tab, Cols: view.Cols, Rows: view.Rows, Top: view.Top}}))
}

func (l *terminalLink) begin(kind frame.Kind) []byte { return frame.BeginFor(nil, kind, l.tab) }

// send leaves a broken connection for passOutput to notice.
func (l *terminalLink) send(message []byte) { _, _ = l.session.Write(frame.End(message)) }
