package wire

// PaneOwn returns the pane that the caller runs in, by its process's ancestors.
// It serves a program whose parent has not passed on the tab's variables.
var PaneOwn = Op[Empty, PaneParams]{"pane.own"}
