package session

import (
	"math"
	"strings"
	"time"

	"roost/internal/shell"
	"roost/internal/upload"
	"roost/internal/vt"
	"roost/internal/wire"
)

func init() { handle(wire.TabSend, (*Session).sendToTab, ungated|slow) }

func keyNamed(name string) (key vt.Key, known bool) {
	if letter, ok := strings.CutPrefix(name, "ctrl_"); ok && len(letter) == 1 && 'a' <= letter[0] && letter[0] <= 'z' {
		return vt.Key{Code: rune(letter[0]), Mods: vt.Ctrl}, true
	}
	key.Code, known = map[string]rune{
		"enter": vt.KeyEnter, "tab": vt.KeyTab, "escape": vt.KeyEscape, "backspace": vt.KeyBackspace,
		"up": vt.KeyUp, "down": vt.KeyDown, "left": vt.KeyLeft, "right": vt.KeyRight,
	}[name]
	return key, known
}

func (s *Session) sendToTab(c *call, p wire.TabSendParams) (wire.Empty, error) {
	key, known := keyNamed(p.Key)
	switch {
	case p.Key != "" && (p.Text != "" || p.Submit):
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "send either text or a key")
	case p.Key != "" && !known:
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "unknown key: %.40s", p.Key)
	case p.Submit:
		_, err := s.deliverPrompt(wire.TabPromptParams{TabID: p.TabID, Text: p.Text}, true)
		return wire.Empty{}, err
	}
	s.gate.RLock()
	defer s.gate.RUnlock()
	if !known {
		return s.writeTab(c, wire.TabDataParams{TabID: p.TabID, Data: []byte(p.Text)})
	}
	return s.changeTerminal(p.TabID, func(tab *liveTab) error {
		return tab.Respond(func(screen *vt.Terminal, _, _ time.Time) []byte { return screen.AppendKey(nil, key) })
	})
}

func (s *Session) sendFile(_ *call, p wire.TabSendFileParams) (wire.TabSendFileResult, error) {
	result := wire.TabSendFileResult{Uploads: []wire.Upload{}}
	_, err := s.changeTerminal(p.Tab, func(tab *liveTab) error {
		choice, err := upload.Choose(p.Paths, math.MaxInt64)
		if err != nil {
			return err
		}
		words := make([]string, len(choice.Paths))
		for i, path := range choice.Paths {
			words[i] = shell.Escape(path)
		}
		result.Pasted, result.Skipped = strings.Join(words, " "), choice.Skipped
		return tab.Respond(func(screen *vt.Terminal, _, _ time.Time) []byte { return screen.AppendPaste(nil, result.Pasted) })
	})
	return result, err
}
