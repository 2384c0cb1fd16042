package session

import (
	"roost/internal/agent"
	"roost/internal/git"
	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// within brings a position that a client has sent to where lines can be.
func within(p wire.Position, picture vt.Picture) vt.Position {
	return vt.Position{Line: max(picture.First-1, min(p.Line, picture.Top+int64(picture.Rows))), Col: max(-1, min(p.Col, vt.MaxCols))}
}

func (s *Session) readText(_ *call, p wire.TabReadTextParams) (result wire.TabText, err error) {
	err = s.readScreen(p.TabID, func(t *vt.Terminal) {
		picture := t.Picture()
		result = wire.TabText{
			Text: t.Text(vt.Span{Start: within(p.Start, picture), End: within(p.End, picture)}),
			Top:  picture.Top, Epoch: picture.Epoch, Cols: picture.Cols, Rows: picture.Rows, Alternate: picture.Alternate,
		}
	})
	return result, err
}

func (s *Session) locate(_ *call, p wire.TabLocateParams) (result wire.Located, err error) {
	err = agent.OneOf("target", p.Target,
		wire.TargetCharacter, wire.TargetWord, wire.TargetLine, wire.TargetLink, wire.TargetNextWord, wire.TargetPrompt, wire.TargetText)
	if err != nil {
		return result, wire.Errorf(wire.InvalidParam, "%v", err)
	} else if err := checkLength("text", p.Text); err != nil {
		return result, err
	}
	err = s.readScreen(p.TabID, func(t *vt.Terminal) {
		var span vt.Span
		switch from := within(p.From, t.Picture()); p.Target {
		case wire.TargetCharacter:
			span, result.Found = t.CharacterAt(from), true
		case wire.TargetWord:
			span, result.Found = t.WordAt(from, p.Text), true
		case wire.TargetLine:
			span, result.Found = t.LineAt(from), true
		case wire.TargetLink:
			span, result.URL = t.LinkAt(from)
			result.Found = result.URL != ""
		case wire.TargetNextWord:
			span, result.Found = t.NextWord(from, p.Backward, p.Text)
		case wire.TargetPrompt:
			span.Start.Line, result.Found = t.Prompt(from.Line, p.Backward)
			span.End = span.Start
		case wire.TargetText:
			match := t.Find(vt.NewQuery(p.Text), from, p.Backward)
			span, result.Found, result.Index, result.Count = match.Span, match.Count > 0, match.Index, match.Count
		}
		result.Start, result.End = wire.Position(span.Start), wire.Position(span.End)
	})
	return result, err
}

func (s *Session) gitStatus(_ *call, p wire.TabGitParams) (status wire.GitStatus, err error) {
	var reported string
	var pid int
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		reported, pid = tab.Cwd, tx.live[tab.ID].program.PID
		return nil
	})
	if err != nil {
		return status, err
	}
	dir := firstDirectory(reported, sys.Cwd(pid))
	status.Branch = git.Branch(dir)
	if p.Changes {
		status.Files, status.Added, status.Removed = git.Changes(dir)
	}
	return status, nil
}
