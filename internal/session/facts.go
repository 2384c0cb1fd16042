package session

import (
	"encoding/json"
	"log/slog"

	"roost/internal/journal"
	"roost/internal/vt"
	"roost/internal/workspace"
)

// factsVersion numbers the JSON that record writes to journals.
const factsVersion = 1

// sessionFacts is the record of the session's own journal.
type sessionFacts struct {
	Layout workspace.Layout `json:"layout"`
	Secret string           `json:"secret"`
	Theme  *vt.Palette      `json:"theme,omitempty"`
}

// record puts changes where a kill cannot lose them. Tabs go first, so that the
// layout never names one that has no record.
func (s *Session) record(tabs []*workspace.Tab, layout bool) {
	for _, tab := range tabs {
		saveFacts(s.live[tab.ID].Journal(), tab)
	}
	if layout {
		facts := sessionFacts{Layout: s.ws.Layout, Secret: s.secret}
		if theme := s.theme.Load(); *theme != vt.DefaultPalette {
			facts.Theme = theme
		}
		saveFacts(s.layoutLog, &facts)
	}
}

func saveFacts[T workspace.Tab | sessionFacts](j *journal.Journal, facts *T) {
	data, err := json.Marshal(facts)
	if err == nil {
		err = j.Save(journal.Facts, data, 0)
	}
	if err != nil {
		slog.Error("cannot write to a journal", "error", err)
	}
}

func loadFacts[T workspace.Tab | sessionFacts](j *journal.Journal, facts *T) error {
	data, _, err := j.Load(journal.Facts)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, facts)
}
