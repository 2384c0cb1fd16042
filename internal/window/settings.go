package window

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/host"
	"roost/internal/raster"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/watch"
	"roost/internal/wire"
)

// loadSettings applies config.conf. A bad line is shown, and the rest still applies.
func (w *Window) loadSettings() {
	old, first := w.settings, w.theme == nil
	w.settings = config.Load(w.paths.Config)
	s := &w.settings
	w.keys, w.stale = newKeymap(s), true
	if first || s.ShowSidebarAgents != old.ShowSidebarAgents {
		w.sidebar.showAgents = s.ShowSidebarAgents
	}
	if first || s.FontFamily != old.FontFamily || s.FontSize != old.FontSize {
		w.font = raster.Font{Family: s.FontFamily, Size: s.FontSize}
	}
	name := cmp.Or(s.Theme.Value, theme.Default)
	if _, known := theme.Named(name); !known {
		s.Reject(s.Theme.Line, fmt.Errorf("theme: %.40q is not one of %s", name, strings.Join(theme.Names(), ", ")))
		name = theme.Default
	}
	if first || s.Theme.Value != old.Theme.Value {
		w.useTheme(name)
	}
	if !slices.Equal(s.Problems, old.Problems) {
		w.reportProblems()
	}
}

func (w *Window) reportProblems() {
	switch problems := w.settings.Problems; {
	case len(problems) > 1:
		w.warn(noticeConfig, fmt.Sprintf("%s (and %d more)", problems[0], len(problems)-1))
	case len(problems) == 1:
		w.warn(noticeConfig, problems[0])
	default:
		w.retract(noticeConfig)
	}
}

// saveSetting writes a choice made in the window to config.conf.
func (w *Window) saveSetting(key, value string) {
	if err := config.Set(w.paths.Config, key, value); err != nil {
		w.warn(noticeAction, "Not saved: "+err.Error())
	}
}

func (w *Window) useTheme(name string) {
	t, _ := theme.Named(name)
	w.themeName, w.stale = name, true
	if name != theme.Host && w.host.Depth > host.Depth16 {
		w.theme = t
		if w.host.Depth == host.Depth256 {
			w.theme = t.In256Colors()
		}
		w.host.SetPalette(&w.theme.Palette)
		w.shareTheme()
		return
	}
	if w.hostColors == (vt.Palette{}) {
		w.hostColors = vt.DefaultPalette
	}
	w.host.SetPalette(nil)
	w.followHost()
	w.askHostColors()
}

func (w *Window) followHost() {
	w.theme, w.stale = theme.New(theme.Host, w.hostColors), true
	if w.host.Depth == host.Depth16 || !w.hostAnswered {
		w.theme = theme.Basic(w.hostColors)
	} else if w.host.Depth == host.Depth256 {
		w.theme.ReduceShades()
	}
	w.shareTheme()
}

func (w *Window) askHostColors() {
	if w.theme.Name == theme.Host {
		w.host.AskColors()
	}
}

// learnHostColor takes in an answer; the background is the last that is asked for.
func (w *Window) learnHostColor(c host.Color) {
	w.hostColors[c.Entry] = c.RGB
	if c.Entry == vt.Background && w.theme.Name == theme.Host {
		w.hostColors[vt.CursorColor], w.hostAnswered = w.hostColors[vt.Foreground], true
		w.followHost()
	}
}

// shareTheme makes programs that ask hear of the colours really on screen.
func (w *Window) shareTheme() {
	p := &w.theme.Palette
	colors := wire.ThemeColors{Foreground: p[vt.Foreground].String(), Background: p[vt.Background].String(), Cursor: p[vt.CursorColor].String()}
	for _, c := range p[:vt.Foreground] {
		colors.Palette = append(colors.Palette, c.String())
	}
	for _, l := range w.links {
		tellOn(w, l, wire.SessionSetTheme, wire.SetThemeParams{Colors: colors})
	}
}

func (w *Window) watchSettings() {
	watch.File(w.paths.Config, func() { w.update(w.loadSettings) })
}
