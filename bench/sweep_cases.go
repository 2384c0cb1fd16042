package main

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// In these files each paragraph is a scenario, and each line a step:
//
//	KIND TEXT                  is timed; a,b as the first word of TEXT makes a step of each
//	KIND TEXT => NAME=KEY ...  keeps the first value of a key in the reply, for {NAME} in later steps
//	- KIND TEXT                only prepares or tidies up
//	KIND TEXT !! REASON        is left out
//	once                       has the scenario played once, and whatever -only says
//
//go:embed sweep/*.txt
var caseFiles embed.FS

type step struct {
	kind, text, captures, reason string
	untimed                      bool
}

func (s step) String() string { return s.kind + " " + s.text }

type scenario struct {
	steps []step
	once  bool
}

func readCases() (scenarios []scenario, leftOut []step, err error) {
	paths, _ := fs.Glob(caseFiles, "sweep/*") // the pattern is well formed
	for _, path := range paths {
		text, err := caseFiles.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		for paragraph := range strings.SplitSeq(string(text), "\n\n") {
			var s scenario
			for line := range strings.Lines(paragraph) {
				switch line = strings.TrimSpace(line); {
				case line == "once":
					s.once = true
				case strings.Contains(line, " !! "):
					leftOut = append(leftOut, readSteps(line)...)
				case !strings.HasPrefix(line, "#"):
					s.steps = append(s.steps, readSteps(line)...)
				}
			}
			scenarios = append(scenarios, s)
		}
	}
	return scenarios, leftOut, nil
}

func readSteps(line string) (steps []step) {
	var s step
	line, s.untimed = strings.CutPrefix(line, "- ")
	line, s.reason, _ = strings.Cut(line, " !! ")
	line, s.captures, _ = strings.Cut(line, " => ")
	s.kind, line, _ = strings.Cut(line, " ")
	names, rest, _ := strings.Cut(line, " ")
	for name := range strings.SplitSeq(names, ",") {
		s.text = strings.TrimSpace(name + " " + rest)
		steps = append(steps, s)
	}
	return steps
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

func expand(text string, values map[string]string) (_ string, err error) {
	text = placeholder.ReplaceAllStringFunc(text, func(name string) string {
		value, found := values[strings.Trim(name, "{}")]
		if !found {
			err = fmt.Errorf("%s has no value", name)
		}
		return value
	})
	return text, err
}

func capture(captures, reply string, values map[string]string) error {
	for wanted := range strings.FieldsSeq(captures) {
		name, key, _ := strings.Cut(wanted, "=")
		found := regexp.MustCompile(`"` + key + `": ?\[?"?([^",}\s]+)`).FindStringSubmatch(reply)
		if found == nil {
			return fmt.Errorf("there is no %s in %.300s", key, reply)
		}
		values[name] = found[1]
	}
	return nil
}

// uncovered returns the names that no timed step begins with.
func uncovered(kind string, names []string, steps []step) (missing []string) {
	shape := func(text string) string {
		return strings.ReplaceAll(placeholder.ReplaceAllString(text, "{}"), "?", " ") + " "
	}
	for _, name := range names {
		if !slices.ContainsFunc(steps, func(s step) bool {
			return s.kind == kind && !s.untimed && strings.HasPrefix(shape(s.text), shape(name))
		}) {
			missing = append(missing, kind+" "+name)
		}
	}
	return missing
}
