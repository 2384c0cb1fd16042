package session

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"roost/internal/agent"
	"roost/internal/frame"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// After a pause, bannerBurst banners go at once, and then one each bannerInterval.
	bannerBurst    = 10
	bannerInterval = time.Second
	// notifyCommandTimeout, with that pace, bounds how many commands run at once.
	notifyCommandTimeout = 20 * time.Second
)

// bannerQueue paces banners. A tab waits in it at most once, and its turn shows
// its newest notification, so one tab's flood costs the others nothing.
type bannerQueue struct {
	waiting []wire.ID
	pace    *rate.Limiter
	timer   *time.Timer
}

// queueBanner needs the session's lock.
func (s *Session) queueBanner(id wire.ID) {
	if !slices.Contains(s.banners.waiting, id) {
		s.banners.waiting = append(s.banners.waiting, id)
	}
	s.raiseDueBanners()
}

func (s *Session) raiseDueBanners() {
	q := &s.banners
	for ; len(q.waiting) > 0 && q.pace.Tokens() >= 1; q.waiting = q.waiting[1:] {
		if tab := s.ws.Tabs[q.waiting[0]]; tab != nil && tab.Notification.Pending {
			q.pace.Reserve()
			s.raiseBanner(frame.Banner{Tab: tab.ID, Title: tab.Notification.Title, Body: tab.Notification.Body}, tab)
		} else if ask := s.asks[q.waiting[0]]; ask != nil {
			q.pace.Reserve()
			s.raiseBanner(frame.Banner{Tab: ask.ID, Title: kept(ask.Source), Body: kept(ask.Title)}, nil)
		}
	}
	if len(q.waiting) > 0 && q.timer == nil {
		q.timer = time.AfterFunc(time.Duration((1-q.pace.Tokens())*float64(bannerInterval)), func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			q.timer = nil
			if !s.stopping {
				s.raiseDueBanners()
			}
		})
	}
}

// raiseBanner leaves the showing to the window used last, which knows what
// desktop, if any, the person sits at. The tab is nil for an ask's banner.
func (s *Session) raiseBanner(banner frame.Banner, tab *workspace.Tab) {
	slog.Info("banner", "tab", banner.Tab, "windows", len(s.windows))
	for _, w := range s.windows {
		if w == s.current.Load() {
			w.out.Send(frame.JSON(frame.KindBanner, banner))
		} else {
			w.out.Send(frame.JSON(frame.KindBanner, frame.Banner{Tab: banner.Tab, Elsewhere: true}))
		}
	}
	variables := []string{
		"ROOST_NOTIFY_TITLE=" + banner.Title, "ROOST_NOTIFY_BODY=" + banner.Body,
		"ROOST_NOTIFY_STATE=" + string(agent.StateNeedsInput), "ROOST_SOCKET=" + s.paths.Socket,
	}
	if tab != nil {
		variables = append(variables,
			"ROOST_NOTIFY_TAB="+tab.Title, "ROOST_NOTIFY_PROJECT="+s.ws.ProjectOf(tab.ID).Name,
			"ROOST_NOTIFY_STATE="+string(tab.Agent.Effective().State()), "ROOST_TAB_ID="+tab.ID.String())
	}
	go s.runNotifyCommand(variables...)
}

func (s *Session) runNotifyCommand(variables ...string) {
	script := s.reloadSettings().NotifyCommand
	if script == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), notifyCommandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", script)
	cmd.Env = os.Environ()
	for _, variable := range variables {
		cmd.Env = append(cmd.Env, strings.ReplaceAll(variable, "\x00", ""))
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if err := cmd.Run(); err != nil {
		slog.Warn("notify-command failed", "error", err)
	}
}
