package wire

// ReviewOpen goes to a project's review tab, which it opens if there is none.
var ReviewOpen = Op[ReviewOpenParams, TabParams]{"review.open"}

type ReviewOpenParams struct {
	// ProjectID is 0 for the active project.
	ProjectID ID `json:"project_id,omitempty"`
}
