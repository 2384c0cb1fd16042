package session

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"roost/internal/config"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/wire"
)

func init() {
	handle(wire.SettingsGet, (*Session).describeSettings, ungated)
	handle(wire.ThemeSet, (*Session).chooseTheme, 0)
	handle(wire.SidebarToggle, (*Session).toggleSidebar, ungated|slow)
}

// configuredTheme returns the theme that settings name, with the colours that it has on screen.
func (s *Session) configuredTheme(settings *config.Config) (wire.Theme, *vt.Palette) {
	t, known := theme.Named(settings.Theme.Value)
	if !known {
		t, _ = theme.Named(theme.Default)
	}
	if t.Name == theme.Host {
		t.Palette = *s.theme.Load()
	}
	return wire.Theme{Name: t.Name, IsDark: t.Palette[vt.Background].Dark()}, &t.Palette
}

func (s *Session) describeSettings(*call, wire.Empty) (wire.Settings, error) {
	settings := s.settings.Load()
	described := wire.Settings{
		Themes: theme.Names(), FontFamily: cmp.Or(settings.FontFamily, "Go Mono"), FontSize: settings.FontSize, SidebarAgents: settings.ShowSidebarAgents,
	}
	var p *vt.Palette
	described.Theme, p = s.configuredTheme(settings)
	described.Colors = wire.ThemeColors{Foreground: p[vt.Foreground].String(), Background: p[vt.Background].String(), Cursor: p[vt.CursorColor].String()}
	for _, color := range p[:16] {
		described.Colors.Palette = append(described.Colors.Palette, color.String())
	}
	return described, nil
}

func (s *Session) chooseTheme(_ *call, p wire.ThemeName) (wire.Empty, error) {
	if !slices.Contains(theme.Names(), p.Name) {
		return wire.Empty{}, wire.Errorf(wire.NotFound, "unknown theme: %.80s", p.Name)
	} else if err := config.Set(s.paths.Config, "theme", p.Name); err != nil {
		return wire.Empty{}, err
	}
	s.announceSettings()
	return wire.Empty{}, nil
}

// announceSettings tells of what has changed in config.conf since it last did.
func (s *Session) announceSettings() {
	_ = s.commit(func(tx *tx) error {
		was, is := *tx.announced, *tx.reloadSettings()
		tx.announced = new(is)
		changed := func(topic string) { tx.emit(wire.SettingsChanged.Event(wire.SettingsTopic{Topic: topic})) }
		before, _ := tx.configuredTheme(&was)
		if now, palette := tx.configuredTheme(&is); now.Name != before.Name {
			tx.emit(wire.ThemeChanged.Event(now))
			changed("theme")
			if len(tx.windows) == 0 {
				tx.usePalette(palette)
			}
		}
		if was.ShowSidebarAgents != is.ShowSidebarAgents {
			changed("layout")
		}
		was.Theme, was.ShowSidebarAgents = is.Theme, is.ShowSidebarAgents
		if !reflect.DeepEqual(was, is) {
			changed("terminal")
		}
		return nil
	})
}

func (s *Session) toggleSidebar(c *call, _ wire.Empty) (result wire.SidebarVisible, err error) {
	answer, err := s.askWindow(c, wire.AppToggleSidebar.Name, nil)
	if s.current.Load() != nil {
		return result, cmp.Or(err, json.Unmarshal(answer, &result))
	}
	err = s.commit(func(tx *tx) error {
		tx.sidebarHidden = !tx.sidebarHidden
		result.Visible = !tx.sidebarHidden
		return nil
	})
	return result, err
}
