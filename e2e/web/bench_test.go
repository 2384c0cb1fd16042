package web_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	protocol "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

var storedRuns = flag.Int("runs", 10_000, "the runs that BenchmarkWeb stores first")

const oneCall = "id: NAME\ninitial: ask\nstates:\n  ask: {type: ai, prompt: Hello, next: over}\n  over: {type: end}\n"

// stopwatch gives the time at which the frame after a selector first matches has been drawn.
const stopwatch = `window.drawn = (selector) => new Promise((resolve) => {
	const watcher = new MutationObserver(() => {
		if (!document.querySelector(selector)) return;
		watcher.disconnect();
		setTimeout(() => resolve(performance.now()));
	});
	watcher.observe(document, {subtree: true, childList: true, attributes: true});
});
const wanted = sessionStorage.getItem("wanted");
if (wanted) window.loaded = drawn(wanted);`

// BenchmarkWeb reports medians and maxima in milliseconds. Give it a count: -benchtime 20x.
func BenchmarkWeb(b *testing.B) {
	s, _ := serveWithModel(b)
	s.add(release)
	s.add(gate)
	tab := s.Home.Start().Open("cat")
	last := s.storeRuns(*storedRuns)
	p := s.browse(desktop, "/")
	_, err := chromedp.Call(p.ctx, protocol.AddScriptToEvaluateOnNewDocument, protocol.AddScriptToEvaluateOnNewDocumentParams{Source: stopwatch})
	must(b, err)
	figure := func(function string, args ...any) float64 {
		value, err := call[float64](p, function, args...)
		must(b, err)
		return value
	}

	for _, page := range [][3]string{
		{"workflows", "/workflows", ".workflow"},
		{"workflow", "/workflows/release", ".state"},
		{"runs", "/runs", "main:has(.legend) .run"},
		{"filtered", "/runs?workflow=job3&status=failed", "main:has(.legend) .empty"},
		{"run", "/runs/" + last, "main:has(.state) .steps pre"},
		{"agents", "/agents", ".list a"},
		{"terminal", "/tabs/" + tab.String(), ".cursor"},
	} {
		measure(b, "load/"+page[0], func() float64 {
			figure(`(selector) => (sessionStorage.setItem("wanted", selector), 0)`, page[2])
			p.open(page[1])
			return figure(`() => loaded`)
		})
		measure(b, "link/"+page[0], func() float64 {
			p.open("/workflows/none")
			p.has(".problem")
			return figure(`async (href, selector) => {
				const link = Object.assign(document.querySelector(".brand"), {href}), done = drawn(selector), began = performance.now();
				link.click();
				return (await done) - began;
			}`, page[1], page[2])
		})
	}

	// From before an answer is sent to the page showing what follows from it.
	measure(b, "event", func() float64 {
		id := s.start(api.StartRequest{Workflow: "gate"})
		p.open("/runs/" + id)
		p.lights("ask", runs.Paused)
		figure(`() => (window.lit = drawn('.state[data-name="ask"][data-state="completed"]'), 0)`)
		began := time.Now()
		_, err := s.Resume(b.Context(), id, workflow.Answer{Transition: "reject"})
		must(b, err)
		return figure(`async () => performance.timeOrigin + await lit`) - float64(began.UnixMicro())/1000
	})
}

// storeRuns has five workflows run to their end, each with a model call, and returns the last run's id.
func (s *server) storeRuns(count int) string {
	const workflows = 5
	var working sync.WaitGroup
	for w := range workflows {
		name := fmt.Sprint("job", w)
		s.add(strings.Replace(oneCall, "NAME", name, 1))
		working.Go(func() {
			for range count / workflows {
				run, err := s.Client.Start(s.T.Context(), api.StartRequest{Workflow: name})
				if err == nil {
					run, err = s.Wait(s.T.Context(), run.ID)
				}
				if err != nil || run.Status != runs.Completed {
					s.T.Errorf("storing a run: %v %s", err, run.Error)
					return
				}
			}
		})
	}
	if working.Wait(); s.T.Failed() {
		s.T.FailNow()
	}
	return read[api.Runs](s, "/api/runs?limit=1").Runs[0].ID
}

func measure(b *testing.B, name string, once func() float64) {
	b.Run(name, func(b *testing.B) {
		var times []float64
		for b.Loop() {
			times = append(times, once())
		}
		slices.Sort(times)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(times[len(times)/2], "median-ms")
		b.ReportMetric(times[len(times)-1], "max-ms")
	})
}
