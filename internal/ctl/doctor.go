package ctl

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"roost/internal/config"
	"roost/internal/doctor"
)

const (
	codeChecksFailed code = "checks-failed"

	doctorPatience = 10 * time.Second
	headlineRunes  = 76
)

func (a *app) doctor() *cobra.Command {
	var verbose bool
	color := "auto"
	cmd := a.verb("doctor", "Check the set-up, and change nothing", func(cmd *cobra.Command, _ []string) error {
		subject, err := a.doctorSubject(cmd)
		if err != nil {
			return err
		}
		report := doctor.Examine(subject)
		colored := color == "always" ||
			color == "auto" && term.IsTerminal(int(a.stdout.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		err = show(a, report, func(out *plain, _ doctor.Report) { doctorPage{out, colored}.describe(report, verbose) })
		if err == nil && report.ExitCode != 0 {
			return fail(codeChecksFailed, "at least one check failed")
		}
		return err
	})
	cmd.Flags().String(tabFlag, "", readerTabHelp)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show every entry")
	cmd.Flags().Var(oneOf(&color, "auto", "always", "never"), "color", "when to use colour (default auto)")
	return cmd
}

func (a *app) doctorSubject(cmd *cobra.Command) (subject doctor.Subject, err error) {
	if subject.Tab, _, err = flagTab(cmd, tabFlag); err != nil {
		return subject, err
	}
	if subject.Paths, err = config.FindPaths(); err != nil {
		return subject, err
	}
	s, err := a.connect()
	subject.RouteError = err
	if err != nil {
		subject.Socket = config.DefaultProfile.Socket()
		if classify(err).Code != codeNoTarget || checkDefaultSocket(subject.Socket) != nil {
			return subject, nil
		}
		s = &server{socket: subject.Socket} // to tell a stale socket from a missing one
	}
	s.deadline = time.Now().Add(scaled(doctorPatience))
	subject.Socket, subject.Server, subject.Route = s.socket, s, a.routeTo(s.socket)
	return subject, nil
}

// routeTo says what chose the socket.
func (a *app) routeTo(socket string) string {
	switch inherited := os.Getenv("ROOST_SOCKET"); {
	case a.socket != "":
		return "--socket"
	case socket == inherited:
		return "ROOST_SOCKET"
	case a.target != "":
		return "--target"
	case inherited != "":
		return "ROOST_SOCKET → the session at " + inherited + " → its window"
	case os.Getenv("ROOST_BUNDLE_PROFILE") != "":
		return "ROOST_BUNDLE_PROFILE"
	}
	return "auto-detect"
}

// doctorPage lays a report out for a person.
type doctorPage struct {
	*plain
	colored bool
}

func markOf(status doctor.Status) (glyph, sgr string) {
	switch status {
	case doctor.OK:
		return "✓", "32"
	case doctor.Warn:
		return "!", "33"
	case doctor.Fail:
		return "✗", "31"
	}
	return "–", "2"
}

// paint starts a line with text in a status's colour.
func (p doctorPage) paint(status doctor.Status, text string) {
	if _, sgr := markOf(status); p.colored {
		text = "\x1b[" + sgr + "m" + text + "\x1b[0m"
	}
	p.WriteString(text)
}

func (p doctorPage) describe(report doctor.Report, verbose bool) {
	if verbose {
		p.line("roostctl doctor — roostctl %s", report.Version)
		for _, section := range report.Sections {
			p.entries(section)
		}
	} else {
		p.line("roostctl doctor — roostctl %s (run `roostctl doctor -v` for the full report)", report.Version)
		p.line("")
		for _, section := range report.Sections {
			p.headline(section)
		}
	}
	p.line("")
	p.issues(report)
}

func (p doctorPage) headline(section doctor.Section) {
	text := []rune(section.Headline)
	if len(text) > headlineRunes {
		text = append(text[:headlineRunes-1], '…')
	}
	glyph, _ := markOf(section.Status)
	p.paint(section.Status, "["+glyph+"]")
	p.line(" %-19s %s", section.Title, string(text))
}

func (p doctorPage) entries(section doctor.Section) {
	p.line("")
	p.line("%s (%s)", section.Title, section.Scope)
	for _, entry := range section.Entries {
		var status doctor.Status
		if entry.Status != nil {
			status = *entry.Status
		}
		p.paint(status, fmt.Sprintf("  %-7s", status))
		p.line(" %-24s %s", entry.ID, entry.Detail)
		if entry.Link != nil {
			p.line("%s→ %s", strings.Repeat(" ", 35), *entry.Link)
		}
	}
}

func (p doctorPage) issues(report doctor.Report) {
	issues, width, noun := report.Issues(), 0, "issues"
	if len(issues) == 0 {
		p.line("• No issues found")
		return
	} else if len(issues) == 1 {
		noun = "issue"
	}
	p.line("• %d %s found — exit %d (%s#exit-code):", len(issues), noun, report.ExitCode, doctor.Page)
	for _, issue := range issues {
		width = max(width, len(issue.ID))
	}
	for _, issue := range issues {
		glyph, _ := markOf(*issue.Status)
		p.paint(*issue.Status, "    "+glyph)
		p.line(" %-*s  → %s", width, issue.ID, *issue.Link)
	}
}
