// Package notify_test follows states and notifications from roostctl to the
// window's pixels and to a desktop on a private D-Bus.
package notify_test

import (
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const cols, rows, sidebarCols = 110, 16, 28

// scene is a window on a desktop. The project "work" has the selected tab
// "front", and "back", whose program prints nothing.
type scene struct {
	*roosttest.Conn
	*desktop
	home        *roosttest.Home
	host        *roosttest.Host
	project     wire.ID
	front, back wire.ID
}

func newScene(t *testing.T, windowEnv ...string) *scene {
	t.Parallel()
	s := &scene{home: roosttest.NewHome(t)}
	s.desktop = newDesktop(t, startBus(s.home))
	s.Conn = s.home.StartQuiet()
	s.project = s.newProject("work")
	s.back, s.front = s.open(s.project, "back"), s.open(s.project, "front")
	s.host = s.window(windowEnv...)
	return s
}

func (s *scene) window(env ...string) *roosttest.Host {
	host := s.home.Host(roosttest.HostOptions{Cols: cols, Rows: rows, Env: env})
	host.WaitText("front")
	return host
}

func (s *scene) newProject(name string) wire.ID {
	return roosttest.Must(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: s.home.Dir}).Project.ID
}

func (s *scene) open(project wire.ID, title string) wire.ID {
	id := roosttest.Must(s.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: project}).Tab.ID
	s.ctl(id, "set-title", "--title", title)
	return id
}

func (s *scene) ctl(tab wire.ID, args ...string) {
	s.T.Helper()
	s.home.Ctl(append(args, "--tab", tab.String())...)
}

func (s *scene) notify(tab wire.ID, title, body string) {
	roosttest.Must(s.Conn, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab, Title: title, Body: body})
}

// hook is a hook of Claude Code's, typed by hand, for the tab "back".
func (s *scene) hook(event, fields string) {
	s.T.Helper()
	cmd := s.home.Command("roostctl", "claude-hook", event)
	cmd.Env = append(cmd.Env, "ROOST_TAB_ID="+s.back.String(), "ROOST_SOCKET="+s.home.Socket())
	cmd.Stdin = strings.NewReader(`{"session_id":"t1"` + fields + `}`)
	must(s.T, cmd.Run())
}

// clickAndArrive clicks a banner of the tab "back".
func (s *scene) clickAndArrive(b banner) {
	s.T.Helper()
	s.click(b)
	s.waitArrival(s.host)
}

func (s *scene) waitArrival(host *roosttest.Host) {
	s.T.Helper()
	s.WaitTab(s.back, "it selected and cleared", func(tab *wire.Tab) bool { return tab.IsActive && !tab.HasNotification })
	s.waitSent(host, "\x1b[5t")
}

func (s *scene) waitSent(host *roosttest.Host, sequence string) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		if sent := host.Received(); !strings.Contains(sent, sequence) {
			return fmt.Errorf("the terminal got no %q; its last bytes are %q", sequence, sent[max(0, len(sent)-400):])
		}
		return nil
	})
}

// The colours of the default theme.
var colours = map[vt.RGB]string{0x61afef: "blue", 0xe5a93c: "amber", 0x8b93a1: "grey", 0xef5f6b: "red"}

// look is what a screenshot shows of one tab and its project. A colour is "" for no mark.
type look struct {
	dot, stripe         string
	badge, projectBadge bool
}

// expectLook waits until the tab "back" and the project "work" look like this.
func (s *scene) expectLook(want look) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		picture, err := png.Decode(strings.NewReader(s.home.Run("roostctl", "screenshot")))
		must(s.T, err)
		if have := readLook(picture, s.host.Screen()); have != want {
			return fmt.Errorf("have %+v, want %+v\n%s", have, want, s.host.Screen())
		}
		return nil
	})
}

// readLook uses the text only to know where to look in the picture.
func readLook(picture image.Image, screen string) (l look) {
	for y, line := range strings.Split(screen, "\n") {
		text := []rune(line + strings.Repeat(" ", cols))
		if before, _, found := strings.Cut(string(text[sidebarCols:]), "back"); found && y == 0 {
			x := sidebarCols + len([]rune(before))
			l.dot, l.badge = stateColour(picture, x-2, y), len(cellColours(picture, x+len("back")+1, y)) > 1
		}
		if strings.HasPrefix(string(text[4:]), "work ") {
			l.stripe = stateColour(picture, 0, y)
			x := slices.Index(text[:sidebarCols], '•')
			l.projectBadge = x > 0 && len(cellColours(picture, x, y)) > 1
		}
	}
	return l
}

func cellColours(picture image.Image, col, row int) map[vt.RGB]bool {
	width, height, found := picture.Bounds().Dx()/cols, picture.Bounds().Dy()/rows, map[vt.RGB]bool{}
	for y := row * height; y < (row+1)*height; y++ {
		for x := col * width; x < (col+1)*width; x++ {
			r, g, b, _ := picture.At(x, y).RGBA()
			found[vt.RGB(r>>8<<16|g>>8<<8|b>>8)] = true
		}
	}
	return found
}

// stateColour allows for thin strokes, which cover no pixel fully.
func stateColour(picture image.Image, col, row int) (nearest string) {
	least := 60
	for have := range cellColours(picture, col, row) {
		for want, name := range colours {
			distance := 0
			for shift := 0; shift < 24; shift += 8 {
				difference := int(have>>shift&0xff) - int(want>>shift&0xff)
				distance += max(difference, -difference)
			}
			if distance < least {
				nearest, least = name, distance
			}
		}
	}
	return nearest
}
