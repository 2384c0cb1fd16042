package window

import (
	"image"
	"strings"

	"roost/internal/hooks"
	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	consentAction   = "agent_hooks"
	consentQuestion = "Let agents tell Roost what they are doing?"
)

// consent asks whose settings may get Roost's hooks. At start-up it is only an
// offer beside the prompt, and every key still goes to the shell. It takes the
// keys once the person turns to it, and even then Enter does not consent.
type consent struct {
	inert
	agents   []hooks.Agent // those installed
	chosen   map[string]bool
	selected int
}

func newConsent(installer *hooks.Installer) *consent {
	c, before := &consent{chosen: map[string]bool{}}, installer.Consent()
	for _, a := range installer.Agents {
		c.chosen[a.Name] = before.Allows(a.Name)
		if a.Present() {
			c.agents = append(c.agents, a)
			c.chosen[a.Name] = before.Allows(a.Name) || len(before.Agents) == 0
		}
	}
	return c
}

func (w *Window) openConsent() {
	if c := newConsent(w.installer()); len(c.agents) > 0 {
		w.takeUpOffer(c)
	} else {
		w.say("No agent that Roost has hooks for is installed. Run one once, and try again.")
	}
}

func (w *Window) setOffer(c *consent) {
	w.offer, w.stale = c, true
	w.notices++
}

func (w *Window) takeUpOffer(c *consent) {
	w.setOffer(nil)
	w.setOverlay(c)
}

// offering reports whether the offer is on the screen. Anybody's answer ends it.
func (w *Window) offering() bool {
	return w.offer != nil && w.overlay == nil && !w.settings.AgentHooks.Answered
}

// passOver takes the offer away from a person who has got on with their work.
func (w *Window) passOver(k vt.Key) {
	if w.offering() && (accepts(k) || cancels(k)) {
		w.offer.postpone(w)
	}
}

func (c *consent) close(w *Window) {
	w.setOffer(nil)
	w.setOverlay(nil)
}

func (c *consent) postpone(w *Window) {
	c.close(w)
	if !w.settings.AgentHooks.Answered {
		w.say("Agent hooks are not set up. %s asks again.", w.keys.describe(consentAction))
	}
}

func (c *consent) allow(w *Window) {
	var names []string
	for name, chosen := range c.chosen {
		if chosen {
			names = append(names, name)
		}
	}
	c.answer(w, names)
}

func (c *consent) refuse(w *Window) { c.answer(w, nil) }

func (c *consent) answer(w *Window, names []string) {
	c.close(w)
	w.background(func() { _, _ = w.setHooks(names) }) // it shows its own errors
}

func (c *consent) toggle(i int) {
	name := c.agents[i].Name
	c.selected, c.chosen[name] = i, !c.chosen[name]
}

func (c *consent) key(w *Window, k vt.Key) {
	switch name := chordOf(k).String(); {
	case cancels(k):
		c.postpone(w)
	case w.isLeader(k): // or the key after it would be taken for an answer
		c.postpone(w)
		w.setLeading(true)
	case name == "y":
		c.allow(w)
	case name == "n":
		c.refuse(w)
	case k.Code == ' ' || accepts(k):
		c.toggle(c.selected)
	default:
		c.selected = (c.selected + len(c.agents) + listStep(k)) % len(c.agents)
	}
}

func (c *consent) describe(w *Window) *wire.TerminalNotice {
	var names, files []string
	for _, a := range c.agents {
		if c.chosen[a.Name] {
			names, files = append(names, a.Name), append(files, a.Files...)
		}
	}
	placement := "corner"
	if w.overlay == c {
		placement = "dialog"
	}
	return &wire.TerminalNotice{
		Kind: consentAction, Subject: strings.Join(names, ","), Severity: "info", Placement: placement,
		Message: consentQuestion, Detail: strings.Join(files, "\n"),
		Actions: []wire.NoticeAction{{ID: "confirm", Label: "Add hooks", Primary: true}, {ID: "refuse", Label: "No, never"}, {ID: "cancel", Label: "Later"}},
	}
}

func (c *consent) draw(w *Window) {
	const nameCols, otherRows = 17, 9
	focused, size := w.overlay == c, image.Pt(dialogWidth, otherRows)
	for _, a := range c.agents {
		for _, file := range a.Files {
			size = image.Pt(max(size.X, nameCols+vt.TextWidth(w.paths.Abbreviate(file))+4), size.Y+1)
		}
	}
	// The lower right corner leaves the prompt in view.
	corner := image.Pt(max(0, w.cols-1-size.X), max(0, w.rows-1-size.Y))
	if focused {
		w.dismissOutside()
	}
	area := image.Rectangle{corner, corner.Add(size)}
	inside := w.box(area, consentQuestion)
	w.onClick(area, func() { w.takeUpOffer(c) })
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	plain, muted := vt.NewStyle(0, w.theme.Panel, 0), vt.NewStyle(w.theme.Muted, w.theme.Panel, 0)
	w.print(x, y, end, "Roost would add hooks to these files, and keep the rest of", plain)
	w.print(x, y+1, end, "each as it is. Outside a Roost tab the hooks do nothing.", plain)
	y += 3
	for i, a := range c.agents {
		bg := w.choiceRow(inside, y, focused && i == c.selected, func() {
			w.takeUpOffer(c)
			c.toggle(i)
		})
		tick := "[ ] "
		if c.chosen[a.Name] {
			tick = "[x] "
		}
		w.print(x, y, end, tick+a.Title, vt.NewStyle(0, bg, 0))
		for _, file := range a.Files {
			w.print(x+nameCols, y, end, w.paths.Abbreviate(file), vt.NewStyle(w.theme.Muted, bg, 0))
			y, bg = y+1, w.theme.Panel
		}
	}
	keys, hint := []string{"y", "n", "Esc"}, "↑ ↓ and Space pick the agents."
	if !focused {
		keys, hint = make([]string, len(keys)), "Your keys go to the tab. Click, or press "+w.keys.describe(consentAction)+"."
	}
	w.print(x, y+3, end, hint, muted)
	x = w.button(x, y+1, end, keys[0], "Add hooks", func() { c.allow(w) })
	x = w.button(x, y+1, end, keys[1], "No, never", func() { c.refuse(w) })
	w.button(x, y+1, end, keys[2], "Later", func() { c.postpone(w) })
}
