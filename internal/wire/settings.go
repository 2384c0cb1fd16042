package wire

// The ops on what config.conf sets.
var (
	SettingsGet = Op[Empty, Settings]{"settings.get"}
	// ThemeSet writes the theme to config.conf, which every window follows.
	ThemeSet = Op[ThemeName, Empty]{"theme.set"}
	// SidebarToggle acts on the window used last or, with none open, on the next.
	SidebarToggle = Op[Empty, SidebarVisible]{"sidebar.toggle"}
)

var (
	ThemeChanged    = Topic[Theme]{"theme.changed"}
	SettingsChanged = Topic[SettingsTopic]{"settings.changed"}
)

type ThemeName struct {
	Name string `json:"name"`
}

type Theme struct {
	Name   string `json:"name"`
	IsDark bool   `json:"is_dark"`
}

type Settings struct {
	Theme  Theme    `json:"theme"`
	Themes []string `json:"themes"`
	// Colors has the first sixteen of the palette.
	Colors     ThemeColors `json:"colors"`
	FontFamily string      `json:"font_family"`
	FontSize   float64     `json:"font_size"`
	// SidebarAgents says that the sidebar has a row for each agent.
	SidebarAgents bool `json:"sidebar_agents"`
}

type SettingsTopic struct {
	// Topic is theme, layout or terminal.
	Topic string `json:"topic"`
}
