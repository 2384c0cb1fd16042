package web_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"roost/internal/roosttest"
)

type device struct {
	name          string
	width, height int64
	options       []chromedp.EmulateViewportOption
}

var (
	desktop = device{"desktop", 1280, 800, nil}
	phone   = device{"phone", 375, 740, []chromedp.EmulateViewportOption{chromedp.EmulateMobile, chromedp.EmulateTouch}}
)

func onEachDevice(t *testing.T, test func(*testing.T, device)) {
	for _, d := range []device{desktop, phone} {
		t.Run(d.name, func(t *testing.T) { test(t, d) })
	}
}

// page is a tab of a headless Chromium that has signed in. An uncaught error
// in it, or a breach of the content security policy, fails the test.
type page struct {
	testing.TB
	ctx    context.Context
	device device
	origin string
}

func (s *server) browse(d device, path string) *page { return s.browseAt(d, s.URL(), path) }

func (s *server) browseAt(d device, origin, path string) *page {
	s.T.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(roosttest.Need(s.T, "chromium")), chromedp.NoInheritEnv, chromedp.Env("HOME="+s.Dir, "PATH=/usr/bin:/bin"),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		chromedp.StartTimeout(2*roosttest.Patience))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	p := &page{s.T, ctx, d, origin}
	var watching sync.WaitGroup
	s.T.Cleanup(func() {
		if p.Failed() {
			p.save("failed")
		}
		stop()
		watching.Wait()
	})
	p.do(chromedp.EmulateViewport(d.width, d.height, d.options...))
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				p.Errorf("in the browser: %s (%s:%d)", message, message.URL, message.Line)
			}
		}
	})
	p.do(chromedp.Navigate(s.SignIn(origin, path)))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	must(p, chromedp.Do(p.ctx, steps...))
}

func (p *page) open(path string) { p.do(chromedp.Navigate(p.origin + path)) }

// call runs a function in the page, with arguments that go as JSON.
func call[T any](p *page, function string, args ...any) (T, error) {
	list, _ := json.Marshal(append([]any{}, args...))
	return chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, list), chromedp.EvalAwaitPromise))
}

// until waits for an expression to be true.
func (p *page) until(expression string) {
	p.Helper()
	roosttest.Eventually(p, func() error {
		if holds, err := call[bool](p, "() => Boolean("+expression+")"); err != nil || !holds {
			return errors.Join(fmt.Errorf("%s is false on:\n%s", expression, p.text("body")), err)
		}
		return nil
	})
}

func (p *page) has(selector string) {
	p.Helper()
	p.until(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (p *page) text(selector string) string {
	text, _ := call[string](p, `(selector) => [...document.querySelectorAll(selector)].map((e) => e.innerText).join("\n")`, selector)
	return text
}

func (p *page) sees(text string) { p.Helper(); p.seesIn("body", text) }

func (p *page) seesIn(selector, text string) {
	p.Helper()
	roosttest.Eventually(p, func() error { return roosttest.Contains(p.text(selector), text) })
}

func (p *page) lacks(text string) {
	p.Helper()
	p.until(fmt.Sprintf("!document.body.innerText.includes(%q)", text))
}

// named is JavaScript that says whether a person would know an element by a name.
const named = `(e, name) => [e.ariaLabel, e.labels?.[0]?.innerText, e.dataset.name, e.innerText].some((text) => text?.trim().startsWith(name))`

// click presses the first control of that name that is not covered.
func (p *page) click(name string) {
	p.Helper()
	var at []float64
	roosttest.Eventually(p, func() (err error) {
		at, err = call[[]float64](p, `(name) => {
			for (const e of document.querySelectorAll("a, button, summary, input, textarea, [role=button]")) {
				if (!(`+named+`)(e, name) || e.closest("[aria-busy]")) continue;
				e.scrollIntoView({block: "center"});
				const box = e.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + box.height / 2];
				if (e.contains(document.elementFromPoint(...at))) return at;
			}
			throw new Error("nothing to click is named " + name + " on:\n" + document.body.innerText);
		}`, name)
		return err
	})
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// tabTo presses Tab until the control of that name has the focus.
func (p *page) tabTo(name string) {
	p.Helper()
	roosttest.Eventually(p, func() error {
		if there, _ := call[bool](p, `(name) => document.activeElement.tabIndex >= 0 && (`+named+`)(document.activeElement, name)`, name); there {
			return nil
		}
		p.press(kb.Tab)
		return fmt.Errorf("Tab does not reach %q on:\n%s", name, p.text("body"))
	})
}

// press sends each key's text with the key, as a keyboard does. Sent by itself,
// as chromedp would, it is typed even if the page has handled the key.
func (p *page) press(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(events) == 3 && len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, *event)
			must(p, err)
		}
	}
}

func (p *page) fill(name, text string) {
	p.Helper()
	p.click(name)
	p.press(text)
}

// choose picks an option of a list by typing it.
func (p *page) choose(name, option string) {
	p.Helper()
	p.has(fmt.Sprintf("select[name=%q] option[value=%q]", name, option))
	p.do(chromedp.Focus(chromedp.CSS(fmt.Sprintf("select[name=%q]", name))))
	p.press(option)
}

// inspect checks what must hold of every page, and photographs it.
func (p *page) inspect(name string) {
	p.Helper()
	p.until(`!document.querySelector(".loading")`)
	p.save(name)
	faults, err := call[[]string](p, `(width) => [
		document.documentElement.scrollWidth > width && "it is wider than the screen",
		...performance.getEntriesByType("resource").map((r) => !r.name.startsWith(location.origin) && "it loads " + r.name),
		...[...document.querySelectorAll("a, button, input, select, textarea")].map((e) =>
			!(e.ariaLabel || e.labels?.length || e.textContent.trim()) && "a control has no name: " + e.outerHTML),
	].filter(Boolean)`, p.device.width)
	if err != nil || len(faults) > 0 {
		p.Errorf("the page %s: %v %s", name, err, strings.Join(faults, "; "))
	}
}

// save writes screenshots in both schemes to the folder that ROOST_TEST_SHOTS names, if it names one.
func (p *page) save(name string) {
	dir := os.Getenv("ROOST_TEST_SHOTS")
	if dir == "" {
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		must(p, err)
		png, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
		must(p, err)
		must(p, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%s-%s.png", name, p.device.name, scheme)), png, 0o644))
	}
}

// tunnel passes connections on to the server from another port, as ssh -L does, and can be cut.
type tunnel struct {
	origin string
	mu     sync.Mutex
	down   bool
	conns  []net.Conn
}

func (s *server) tunnel() *tunnel {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.T, err)
	t := &tunnel{origin: "http://" + listener.Addr().String()}
	s.T.Cleanup(func() {
		listener.Close()
		t.setDown(true)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			t.join(near, s.Port)
		}
	}()
	return t
}

func (t *tunnel) join(near net.Conn, port int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.down {
		near.Close()
		return
	}
	far, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		near.Close()
		return
	}
	t.conns = append(t.conns, near, far)
	for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
		go func() {
			_, _ = io.Copy(ends[0], ends[1])
			ends[0].Close()
		}()
	}
}

func (t *tunnel) setDown(down bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, conn := range t.conns {
		conn.Close()
	}
	t.down, t.conns = down, nil
}
