package wire

// The ops on a review: what has changed in a working tree, and a person's comments on it.
var (
	// ReviewOpen goes to a project's review tab, which it opens if there is none.
	ReviewOpen = Op[ReviewOpenParams, TabParams]{"review.open"}
	// ReviewGet is review.diff without the files, for a client that runs git itself.
	ReviewGet           = Op[ReviewRef, Review]{"review.get"}
	ReviewDiff          = Op[ReviewRef, ReviewChanges]{"review.diff"}
	ReviewSetComment    = Op[ReviewCommentParams, Comment]{"review.set_comment"}
	ReviewDeleteComment = Op[ReviewDeleteParams, Empty]{"review.delete_comment"}
	// ReviewSetNote keeps an overall note until a review.send has carried it.
	ReviewSetNote = Op[ReviewSendParams, Empty]{"review.set_note"}
	// ReviewSend submits the comments to the agent as one message, and then forgets them.
	ReviewSend = Op[ReviewSendParams, ReviewSent]{"review.send"}
)

// ReviewChanged follows every change to a working tree's comments.
var ReviewChanged = Topic[ReviewChange]{"review.changed"}

type ReviewOpenParams struct {
	// ProjectID is 0 for the active project.
	ProjectID ID `json:"project_id,omitempty"`
}

// ReviewRef names a working tree: a task's, else the one that Dir is in, else
// that of the project, which is the tab's or by default the active one.
type ReviewRef struct {
	TaskID    ID     `json:"task_id,omitempty"`
	Dir       string `json:"dir,omitempty"`
	ProjectID ID     `json:"project_id,omitempty"`
	TabID     ID     `json:"tab_id,omitempty"`
}

type Review struct {
	Name string `json:"name"`
	// Dir is the top of the working tree.
	Dir string `json:"dir"`
	// Against is the revision that a task would be merged into. Without one, the
	// changes are those since the last commit.
	Against string `json:"against,omitempty"`
	// Base is a name for where the changes start: a branch, or HEAD.
	Base      string `json:"base"`
	TaskID    ID     `json:"task_id,omitempty"`
	ProjectID ID     `json:"project_id,omitempty"`
	// Agent and AgentTabID say who would get the comments now, if anybody.
	Agent      string `json:"agent,omitempty"`
	AgentTabID ID     `json:"agent_tab_id,omitempty"`
	// Comments are in order of file and line.
	Comments []Comment `json:"comments"`
	// Note is the overall note that has not been sent yet.
	Note string `json:"note,omitempty"`
}

// ReviewChanges has its comments on the lines where their sources are now.
type ReviewChanges struct {
	Review
	Files []FileDiff `json:"files"`
}

// The values of a changed file's Status.
const (
	FileModified = "modified"
	FileAdded    = "added"
	FileDeleted  = "deleted"
	FileRenamed  = "renamed"
)

type FileDiff struct {
	ChangedFile
	// OldMode and Mode are set where the mode has changed, as in 100644 and 100755.
	OldMode string `json:"old_mode,omitempty"`
	Mode    string `json:"mode,omitempty"`
	// TooLarge means that the lines were counted and then left out.
	TooLarge bool   `json:"too_large,omitempty"`
	Hunks    []Hunk `json:"hunks,omitempty"`
}

type Hunk struct {
	// Header is the whole line that starts with @@.
	Header string     `json:"header"`
	Lines  []DiffLine `json:"lines"`
}

// DiffLine has no Old number if it was added, and no New one if it was removed.
type DiffLine struct {
	Old int `json:"old,omitempty"`
	New int `json:"new,omitempty"`
	// Text is the file's own bytes, with any carriage return, but not the newline.
	Text string `json:"text"`
	// NoNewline marks the last line of a file that does not end in one.
	NoNewline bool `json:"no_newline,omitempty"`
}

// Sign returns the character that a patch puts before the line.
func (l DiffLine) Sign() byte {
	switch {
	case l.Old == 0:
		return '+'
	case l.New == 0:
		return '-'
	}
	return ' '
}

type Comment struct {
	// ID is 0 to add a comment, and else says which one to replace.
	ID   ID     `json:"id,omitempty"`
	Path string `json:"path"`
	// Line is by the old numbering if the line was Removed, and else by the new.
	Line    int  `json:"line"`
	Removed bool `json:"removed,omitempty"`
	// Source is the line's text, by which the comment follows it when the file changes.
	Source string `json:"source,omitempty"`
	Text   string `json:"text"`
	// Outdated means that the diff no longer has the line. The comment is still sent.
	Outdated bool `json:"outdated,omitempty"`
}

type ReviewCommentParams struct {
	ReviewRef
	Comment Comment `json:"comment"`
}

type ReviewDeleteParams struct {
	ReviewRef
	CommentID ID `json:"comment_id"`
}

// ReviewSendParams is refused with [NotFound] where no agent runs, and else as tab.prompt is.
type ReviewSendParams struct {
	ReviewRef
	// Note follows the comments, and may stand without any.
	Note string `json:"note,omitempty"`
}

type ReviewSent struct {
	TabID    ID     `json:"tab_id"`
	Agent    string `json:"agent"`
	Comments int    `json:"comments"`
}

type ReviewChange struct {
	Dir      string    `json:"dir"`
	Comments []Comment `json:"comments"`
}
