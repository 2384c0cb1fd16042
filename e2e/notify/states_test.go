package notify_test

import (
	"image/png"
	"os"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

const commandStarts, promptShows = "\x1b]133;C\a", "\x1b]133;A\a"

func TestStateColours(t *testing.T) {
	s := newScene(t)
	for _, step := range [][2]string{{"idle", "grey"}, {"running", "blue"}, {"needs_input", "amber"}, {"none", ""}} {
		s.ctl(s.back, "tab", "set-state", "--state", step[0])
		s.expectLook(look{dot: step[1], stripe: step[1]})
	}
	s.Feed(s.back, commandStarts) // "none" falls through to the shell's state
	s.expectLook(look{dot: "blue", stripe: "blue"})
}

func TestBannerAndBadge(t *testing.T) {
	s := newScene(t)
	s.ctl(s.back, "notify", "--title", "Test", "--body", "Body")
	b := s.expect("Test", "Body")
	s.expectLook(look{badge: true, projectBadge: true})
	s.clickAndArrive(b)
	s.expectLook(look{})

	s.ctl(s.front, "tab", "focus")
	s.ctl(s.back, "tab", "set-state", "--state", "running")
	s.ctl(s.back, "notify", "--title", "Again")
	b = s.expect("Again", "")
	s.ctl(s.back, "tab", "clear-notification")
	s.expectLook(look{dot: "blue", stripe: "blue"})
	s.waitClosed(b)
	roosttest.Equal(t, "the selected tab", s.Active(), s.front)
}

func TestStripeShowsTheMostUrgentTab(t *testing.T) {
	s := newScene(t)
	s.hook("session-start", "")
	s.hook("notification", `,"notification_type":"permission_prompt","message":"go ahead?"`)
	s.Feed(s.front, commandStarts)
	s.expectLook(look{dot: "amber", stripe: "amber", badge: true, projectBadge: true})
	s.hook("session-end", "")
	s.ctl(s.back, "tab", "clear-notification")
	s.expectLook(look{stripe: "blue"})
}

func TestProjectBadge(t *testing.T) {
	s := newScene(t)
	s.open(s.newProject("other"), "elsewhere")
	s.ctl(s.back, "tab", "set-state", "--state", "needs_input")
	s.ctl(s.back, "notify", "--title", "Look")
	s.expectLook(look{stripe: "amber", projectBadge: true})
	s.ctl(s.back, "tab", "focus")
	s.expectLook(look{dot: "amber", stripe: "amber"})
}

func TestClaudeLifecycle(t *testing.T) {
	s := newScene(t)
	s.notify(s.back, "Earlier", "")
	s.expect("Earlier", "")
	s.hook("session-start", "")
	roosttest.Equal(t, "the owner", s.Tab(s.back).Ownership.Source, "claude")
	s.hook("prompt-submit", "")
	s.expectLook(look{dot: "blue", stripe: "blue"})
	s.Feed(s.back, "\x1b]9;muted\a\x1b]99;;muted\a\x1b]777;notify;muted;\a")

	s.hook("notification", `,"notification_type":"permission_prompt","message":"choose a path"`)
	b := s.expect("Claude Code", "choose a path")
	s.expectLook(look{dot: "amber", stripe: "amber", badge: true, projectBadge: true})
	s.clickAndArrive(b)
	s.expectLook(look{dot: "amber", stripe: "amber"})

	s.hook("stop", "")
	s.expect("Claude Code", "Turn complete")
	s.expectLook(look{dot: "grey", stripe: "grey", projectBadge: true})
	s.hook("session-end", "")
	s.ctl(s.back, "tab", "clear-notification")
	s.expectLook(look{})
}

func TestFailureAndThePromptFailsafe(t *testing.T) {
	s := newScene(t)
	s.ctl(s.front, "tab", "set-state", "--state", "needs_input")
	s.hook("session-start", "")
	s.hook("prompt-submit", "")
	s.hook("stop-failure", `,"error":"rate_limit","error_details":"Rate limited, retry later"`)
	s.expect("Claude Code", "Rate limited, retry later")
	s.expectLook(look{dot: "red", stripe: "red", badge: true, projectBadge: true})

	s.Feed(s.back, promptShows)
	roosttest.Equal(t, "the lifecycle", s.Tab(s.back).Lifecycle, agent.Inactive)
	s.Feed(s.back, "\x1b]9;nine\a")
	s.expect("nine", "")
	s.Feed(s.back, "\x1b]99;i=1:d=0;ninety\x1b\\\x1b]99;i=1:p=body;nine\x1b\\")
	s.expect("ninety", "nine")
	s.Feed(s.back, "\x1b]777;notify;seven;sevens\a")
	s.expect("seven", "sevens")
	s.expectLook(look{stripe: "amber", badge: true, projectBadge: true})
}

func TestLogShowsThatARequestArrived(t *testing.T) {
	s := newScene(t)
	s.ctl(s.back, "notify", "--title", "Test")
	s.waitFile(".local/state/roost-session/roost.log", "banner tab="+s.back.String())
}

func TestScreenshotAtTwiceTheScale(t *testing.T) {
	s := newScene(t)
	roosttest.Must(s.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: s.back, State: agent.StateNeedsInput})
	want := look{dot: "amber", stripe: "amber"}
	s.expectLook(want)
	s.home.Run("roostctl", "screenshot", "--out", "shot.png", "--scale", "2")
	file, err := os.Open(s.home.Path("shot.png"))
	must(t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	must(t, err)
	roosttest.Equal(t, "the look", readLook(picture, s.host.Screen()), want)
}
