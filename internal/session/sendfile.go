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
