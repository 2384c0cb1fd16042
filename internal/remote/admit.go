package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"unicode"

	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

const (
	// MaxMessage is the most that a host may send at once.
	MaxMessage = wire.MaxLine
	// maxValues bounds what a message decodes to: "{}," is three bytes, and a tab hundreds.
	maxValues = 200_000
)

// Decode reads JSON from a host into what value points to. Its ids become
// those of that host, and its text loses whatever a terminal would act on.
func Decode(host int, data []byte, value any) error {
	if countValues(data) > maxValues {
		return fmt.Errorf("a message has more than %d values", maxValues)
	}
	err := json.Unmarshal(data, value)
	if err != nil {
		return errors.New(Text(err.Error()))
	}
	wire.EachID(value, func(id *wire.ID) {
		if *id < 0 || *id > workspace.MaxOnHost {
			err = fmt.Errorf("%s is no id of its own", *id)
		}
		*id = id.On(host)
	})
	wire.Walk(value, func(v reflect.Value) {
		if v.Kind() == reflect.String {
			v.SetString(Text(v.String()))
		} else if texts, ok := v.Interface().(map[string]string); ok {
			maps.DeleteFunc(texts, func(key, text string) bool { return Text(key) != key || Text(text) != text })
		}
	})
	return err
}

// Trim clips each text in what value points to, for what is drawn again and again.
func Trim(value any, size int) {
	wire.Walk(value, func(v reflect.Value) {
		if v.Kind() == reflect.String {
			v.SetString(Clip(v.String(), size))
		}
	})
}

// Encode writes parameters for a host, with ids as its session knows them.
func Encode[P any](params P) (json.RawMessage, error) {
	data, err := json.Marshal(params)
	var copied P // the caller's slices must stay as they are
	if err == nil {
		err = json.Unmarshal(data, &copied)
	}
	if err != nil {
		return nil, err
	}
	wire.EachID(&copied, func(id *wire.ID) { *id = id.Bare() })
	return json.Marshal(copied)
}

// Text drops control characters, other than line feeds and tabs.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Clip cuts text down to size, in memory of its own.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return words.Head(text, size) + "…"
}

// countValues counts the commas and brackets outside strings.
func countValues(data []byte) (count int) {
	quoted := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case !quoted && (c == ',' || c == '[' || c == '{'):
			count++
		}
	}
	return count
}
