package window

import "roost/internal/wire"

func (w *Window) watchHosts()                    {}
func (w *Window) drawHostState()                 {}
func (w *Window) hostCommands() []paletteRow     { return nil }
func (w *Window) offerUpload(*view, string) bool { return false }
func (w *Window) dumpHosts(*wire.SidebarDump)    {}
