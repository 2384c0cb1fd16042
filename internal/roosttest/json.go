package roosttest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// JSON is a document, whose parts are found by paths such as panes.0.id.
type JSON string

// At returns a part, or "" if it is absent.
func (j JSON) At(path string) JSON {
	for step := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(step); err != nil {
			j = JSON(j.object()[step])
		} else if items := j.Items(); index < len(items) {
			j = items[index]
		} else {
			j = ""
		}
	}
	return j
}

// Text is the string at a path, or the JSON there if it is no string.
func (j JSON) Text(path string) string {
	part, text := j.At(path), ""
	if !strings.HasPrefix(string(part), `"`) || json.Unmarshal([]byte(part), &text) != nil {
		return string(part)
	}
	return text
}

// Items are those of an array.
func (j JSON) Items() (items []JSON) {
	var raw []json.RawMessage
	_ = json.Unmarshal([]byte(j), &raw)
	for _, item := range raw {
		items = append(items, JSON(item))
	}
	return items
}

func (j JSON) object() (members map[string]json.RawMessage) {
	_ = json.Unmarshal([]byte(j), &members)
	return members
}

// Matches holds the document against a pattern. An object may have more keys
// than the pattern's. There, "*" is any value, and "-" says that a key is absent.
func (j JSON) Matches(format string, args ...any) error {
	pattern := JSON(fmt.Sprintf(format, args...))
	if !json.Valid([]byte(pattern)) {
		panic("a pattern is not JSON: " + pattern)
	}
	if err := j.matches(pattern, ""); err != nil {
		return fmt.Errorf("%w in\n%s", err, j)
	}
	return nil
}

func (j JSON) matches(pattern JSON, path string) error {
	var have, want any
	_, _ = json.Unmarshal([]byte(j), &have), json.Unmarshal([]byte(pattern), &want)
	switch {
	case pattern == `"*"` && j != "", pattern == `"-"` && j == "":
		return nil
	case j == "":
	case pattern[0] == '{' && j[0] == '{':
		for key, part := range pattern.object() {
			if err := JSON(j.object()[key]).matches(JSON(part), path+"."+key); err != nil {
				return err
			}
		}
		return nil
	case pattern[0] == '[' && j[0] == '[' && len(j.Items()) == len(pattern.Items()):
		for i, part := range pattern.Items() {
			if err := j.Items()[i].matches(part, fmt.Sprint(path, ".", i)); err != nil {
				return err
			}
		}
		return nil
	case pattern[0] != '{' && pattern[0] != '[' && have == want:
		return nil
	}
	return fmt.Errorf("at %q want %s, have %s", path, pattern, j)
}

// Expect fails the test unless the document matches the pattern.
func (j JSON) Expect(t testing.TB, format string, args ...any) JSON {
	t.Helper()
	if err := j.Matches(format, args...); err != nil {
		t.Fatal(err)
	}
	return j
}
