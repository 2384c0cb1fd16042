package prompt

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"roost/internal/vt"
)

// Dialog is a question that an agent has on its screen.
type Dialog struct {
	// Text is the lines above the options.
	Text    []string
	Options []string
	// Cut says that the agent shows only part of the text.
	Cut bool
	// selected is the highlighted option, from 1, of a dialog that takes no digits.
	selected int
	// sideways says that its options are in a row.
	sideways bool
}

// ReadDialog finds the dialog of a known agent that waits.
func ReadDialog(t *vt.Terminal, agent string) (Dialog, bool) {
	style := styles[agent]
	if style.readDialog == nil {
		return Dialog{}, false
	}
	s := readScreen(t)
	lines := make([]string, len(s.rows))
	for y, row := range s.rows {
		lines[y] = row.String()
	}
	d := style.readDialog(s, lines)
	return d, len(d.Options) > 0
}

// onceOption is an option that allows this request and no later one.
var onceOption = regexp.MustCompile(`^(Yes|Yes, proceed|Allow|Allow once)( \(\w\))?( · .*)?$`)

// Once is the option that approves, from 1, or 0 if the dialog asks for no permission.
func (d Dialog) Once() int {
	if slices.ContainsFunc(d.Options, func(option string) bool { return strings.HasPrefix(option, "Type ") }) {
		return 0 // only a question lets a person type an answer, and its Yes is the model's own word
	}
	return slices.IndexFunc(d.Options, onceOption.MatchString) + 1
}

// Fingerprint tells one question from another, however each is wrapped.
func (d Dialog) Fingerprint() string {
	sum := sha256.Sum256([]byte(squeeze(strings.Join(slices.Concat(d.Text, d.Options), " "))))
	return hex.EncodeToString(sum[:8])
}

// KeyFor is the next key on the way to an option, and says whether it is the last.
func (d Dialog) KeyFor(option int) (key vt.Key, last bool) {
	switch d.selected {
	case 0:
		return vt.Key{Code: rune('0' + option), Text: strconv.Itoa(option)}, true
	case option:
		return vt.Key{Code: vt.KeyEnter}, true
	}
	back, on := vt.KeyUp, vt.KeyDown
	if d.sideways {
		back, on = vt.KeyLeft, vt.KeyRight
	}
	if d.selected < option {
		return vt.Key{Code: on}, false
	}
	return vt.Key{Code: back}, false
}

var numberedOption = regexp.MustCompile(`^(\s*(?:[❯›>]\s)?\s*)([1-9])\. +(\S.*)`)

var chosenOption = regexp.MustCompile(`^\s*[❯›>]\s+[1-9]\. `)

// numberedOptions reads the last list that counts from 1, and returns its first row.
// A row that is indented past a number goes on with that option.
func numberedOptions(lines []string) (options []string, top int) {
	column, open := 0, false
	for y, line := range lines {
		match := numberedOption.FindStringSubmatch(line)
		text := strings.TrimLeft(line, " ")
		switch {
		case match != nil && match[2] == "1" && (!open || vt.TextWidth(match[1]) <= column):
			options, top, column, open = []string{match[3]}, y, vt.TextWidth(match[1]), true
		case match != nil && match[2] == strconv.Itoa(len(options)+1) && vt.TextWidth(match[1]) == column:
			options, open = append(options, match[3]), true
		case open && text != "" && len(line)-len(text) > column+1:
			options[len(options)-1] += " " + text
		default:
			open = false
		}
	}
	return options, top
}

// plainOptions reads a list with no numbers, around the last row that has an indented cursor.
func plainOptions(lines []string) (options []string, selected, top int) {
	for y, line := range slices.Backward(lines) {
		margin, label, marked := strings.Cut(line, "❯ ")
		if !marked || margin == "" || strings.TrimSpace(margin) != "" {
			continue
		}
		isOption := func(y int) bool {
			return y >= 0 && y < len(lines) && len(lines[y])-len(strings.TrimLeft(lines[y], " ")) == len(margin)+2
		}
		for top = y; isOption(top - 1); top-- {
			options = slices.Insert(options, 0, strings.TrimSpace(lines[top-1]))
		}
		for options = append(options, label); isOption(top + len(options)); {
			options = append(options, strings.TrimSpace(lines[top+len(options)]))
		}
		return options, y - top + 1, top
	}
	return nil, 0, 0
}

// tidy drops the margin that all lines share, and blank lines at either end or in runs.
func tidy(lines []string) []string {
	margin := vt.MaxCols
	for _, line := range lines {
		if text := strings.TrimLeft(line, " "); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	text := []string{}
	for _, line := range lines {
		if line = strings.TrimRight(line, " "); line != "" {
			text = append(text, line[margin:])
		} else if len(text) > 0 && text[len(text)-1] != "" {
			text = append(text, "")
		}
	}
	if n := len(text); n > 0 && text[n-1] == "" {
		return text[:n-1]
	}
	return text
}

var claudeCut = regexp.MustCompile(`(?m)^\s*[↑↓] \d+ more lines?`)

// claudeDialog runs from a rule to the foot of the screen.
func claudeDialog(_ screen, lines []string) (d Dialog) {
	options, end := numberedOptions(lines)
	if !slices.ContainsFunc(lines[end:], chosenOption.MatchString) {
		options, d.selected, end = plainOptions(lines) // the numbers were those of a list in a reply
	}
	top := end
	for top > 0 && !strings.HasPrefix(lines[top-1], "─") {
		top--
	}
	var text []string
	for _, line := range lines[top:end] {
		if strings.HasPrefix(line, "╌") {
			line = ""
		} else if quoted, ok := strings.CutPrefix(line, " │"); ok {
			line = "  " + quoted
		}
		text = append(text, line)
	}
	d.Text, d.Options, d.Cut = tidy(text), options, top == 0 || claudeCut.MatchString(strings.Join(lines[top:], "\n"))
	return d
}

var codexCut = regexp.MustCompile(`\[… \d+ lines?\]`)

// codexDialog is a band of another background.
func codexDialog(s screen, lines []string) (d Dialog) {
	options, end := numberedOptions(lines)
	if s.CursorVisible || !slices.ContainsFunc(lines[end:], chosenOption.MatchString) {
		return d
	}
	top := end
	band := func(y int) vt.Color { return s.rows[y].Cell(s.Cols - 1).Style.Bg() }
	for top > 0 && band(top-1) == band(max(end-1, 0)) && !strings.HasPrefix(lines[top-1], "›") {
		top--
	}
	text := tidy(lines[top:end])
	return Dialog{Text: text, Options: options, Cut: slices.ContainsFunc(text, codexCut.MatchString)}
}

// opencodeTallest is the height at which a permission's text starts to scroll.
const opencodeTallest = 15

var opencodeButton = regexp.MustCompile(`Allow once|Allow always|Reject|Confirm|Cancel`)

// opencodeDialog is the last box with a bar down its left. A permission has
// buttons, and a question a list.
func opencodeDialog(s screen, lines []string) (d Dialog) {
	const bar = "┃"
	bottom := len(lines)
	for bottom > 0 && !strings.HasPrefix(strings.TrimLeft(lines[bottom-1], " "), bar) {
		bottom--
	}
	if bottom == 0 {
		return d
	}
	left := strings.Index(lines[bottom-1], bar)
	top, right := bottom-1, left+1
	for s.at(left, top-1) == bar {
		top--
	}
	panel := s.rows[top].Cell(left + 1).Style.Bg()
	for right < s.Cols && s.rows[top].Cell(right).Style.Bg() == panel {
		right++ // a wide tab has a sidebar beyond it
	}
	var box []string
	for _, row := range s.rows[top:bottom] {
		box = append(box, strings.TrimRight(string(row.AppendText(nil, left+1, right)), " "))
	}
	if heading := tidy(box); len(heading) == 0 || !strings.HasPrefix(heading[0], "△") {
		options, end := numberedOptions(box)
		return Dialog{Text: tidy(box[:end]), Options: options, Cut: top == 0}
	}
	for y, line := range slices.Backward(box) {
		buttons := opencodeButton.FindAllStringIndex(line, -1)
		if len(buttons) < 2 {
			continue
		}
		for i, at := range buttons {
			row, x := s.rows[top+y], left+1+vt.TextWidth(line[:at[0]])
			d.Options = append(d.Options, line[at[0]:at[1]])
			if row.Cell(x).Style.Bg() != row.Cell(left+1).Style.Bg() {
				d.selected = i + 1
			}
		}
		if d.selected == 0 {
			return Dialog{}
		}
		d.Text, d.sideways, d.Cut = tidy(box[:y]), true, len(box) >= opencodeTallest || top == 0
		break
	}
	return d
}
