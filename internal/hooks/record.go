package hooks

import (
	"encoding/json"

	"roost/internal/dotfile"
)

// record is what Roost did to one agent's files. The files themselves say what
// is wired; the record lets an uninstall put back what was there before.
type record struct {
	Version int      `json:"integration_version"`
	Files   []string `json:"files"`
	Created []string `json:"created"`
	// CodexFlag is what features.hooks was: "absent", "true" or "false".
	CodexFlag string `json:"codex_features_hooks,omitempty"`
	WiredAt   string `json:"wired_at"`
	Noticed   bool   `json:"noticed"`
	By        string `json:"by"`

	// WasEmpty has the text of each container that was there with nothing in it, by its path.
	WasEmpty map[string]string `json:"was_empty,omitempty"`
	// WasBlank is the text of a JSON file that had only white space.
	WasBlank         *string `json:"was_blank,omitempty"`
	AddedVersion     bool    `json:"added_version,omitempty"`
	HadFeaturesTable bool    `json:"had_features_table,omitempty"`
}

// records is agent-hooks.json.
type records map[string]record

// readRecords takes a damaged file for a missing one, which costs only tidiness.
func readRecords(path string) records {
	var all records
	if file, err := dotfile.Read(path); err != nil || json.Unmarshal(file.Text, &all) != nil || all == nil {
		return records{}
	}
	return all
}

func (all records) save(path string) error {
	file, err := dotfile.Read(path)
	if err != nil {
		return err
	} else if len(all) == 0 {
		return file.Remove()
	}
	text, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return file.Write(append(text, '\n'))
}
