package wire

// The ops that read a tab's text and surroundings, for selection and search.
var (
	TabReadText = Op[TabReadTextParams, TabText]{"tab.read_text"}
	TabLocate   = Op[TabLocateParams, Located]{"tab.locate"}
	TabGit      = Op[TabGitParams, GitStatus]{"tab.git"}
)

// Position is a cell of a tab. Lines are numbered upward, and keep their
// numbers until the tab is resized.
type Position struct {
	Line int64 `json:"line"`
	Col  int   `json:"col"`
}

type TabReadTextParams struct {
	TabID ID `json:"tab_id"`
	// Start and End are both included.
	Start Position `json:"start"`
	End   Position `json:"end"`
}

type TabText struct {
	Text string `json:"text"`
	// Top is the number of the screen's first line, and Epoch changes when the
	// lines are renumbered.
	Top   int64  `json:"top"`
	Epoch uint64 `json:"epoch"`
	Cols  int    `json:"cols"`
	Rows  int    `json:"rows"`
	// Alternate says that the lines are those of the alternate screen.
	Alternate bool `json:"alternate"`
}

// Target is what tab.locate looks for.
type Target string

const (
	// Around the position.
	TargetCharacter Target = "character"
	TargetWord      Target = "word"
	TargetLine      Target = "line"
	TargetLink      Target = "link"
	// After the position, or before it.
	TargetNextWord Target = "next_word"
	TargetPrompt   Target = "prompt"
	TargetText     Target = "text"
)

type TabLocateParams struct {
	TabID    ID       `json:"tab_id"`
	Target   Target   `json:"target"`
	From     Position `json:"from"`
	Backward bool     `json:"backward,omitempty"`
	// Text is what to search for or, for words, the characters that count as letters.
	Text string `json:"text,omitempty"`
}

type Located struct {
	Found bool     `json:"found"`
	Start Position `json:"start"`
	End   Position `json:"end"`
	// URL is set for a link.
	URL string `json:"url,omitempty"`
	// A search says which of how many matches this is, from 1.
	Index int `json:"index,omitempty"`
	Count int `json:"count,omitempty"`
}

type TabGitParams struct {
	TabID ID `json:"tab_id"`
	// Changes asks for the size of the uncommitted changes too, which takes longer.
	Changes bool `json:"changes,omitempty"`
}

// GitStatus is of the tab's directory. Outside a repository it is all empty.
type GitStatus struct {
	// Branch is a short commit id when the head is detached.
	Branch  string `json:"branch"`
	Files   int    `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}
