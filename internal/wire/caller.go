package wire

// PaneOwn tells a program where it runs, by its process's ancestors. It is for
// one whose parent has not passed on the tab's variables.
var PaneOwn = Op[Empty, OwnPane]{"pane.own"}

type OwnPane struct {
	PaneID ID     `json:"pane_id"`
	TabID  ID     `json:"tab_id"`
	Token  string `json:"token"`
}
