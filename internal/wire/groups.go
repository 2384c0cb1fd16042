package wire

// The ops on groups of projects. A window shows the group of the project that it is on.
var (
	// GroupCreate opens a project in a new group, and goes to it.
	GroupCreate = Op[Empty, GroupCount]{"group.create"}
	// GroupSplit moves a project to a new group of its own, and goes to it.
	GroupSplit = Op[ProjectParams, GroupCount]{"group.split"}
	// GroupMerge moves every project to the active group.
	GroupMerge = Op[Empty, GroupCount]{"group.merge"}
)

// GroupsChanged follows each of the ops above.
var GroupsChanged = Topic[GroupCount]{"groups.changed"}

type GroupCount struct {
	Groups int `json:"groups"`
	// Projects counts those of the active group.
	Projects int `json:"projects"`
}
