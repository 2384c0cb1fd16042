package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// ParseRequest reads a request line. Even with an error the request has the
// id to answer under.
func ParseRequest(line []byte) (Request, error) {
	var request Request
	err := json.Unmarshal(line, &request)
	if _, idErr := strconv.ParseInt(request.ID, 10, 64); idErr != nil {
		request.ID = "0"
		if err == nil {
			err = errors.New(`"id" must be a decimal integer in a string, such as "1"`)
		}
	}
	if err == nil && request.Op == "" {
		err = errors.New(`"op" is missing`)
	}
	if err != nil {
		return request, Errorf(ParseError, "%s", explain(err))
	}
	return request, nil
}

// DecodeParams reads the op's parameters, and refuses a key that is unknown,
// missing or of the wrong type. A null counts as absent.
func (o Op[P, R]) DecodeParams(raw json.RawMessage) (P, error) {
	var params P
	var given map[string]presence
	if len(raw) > 0 && string(raw) != "{}" && json.Unmarshal(raw, &given) != nil {
		return params, Errorf(InvalidParam, "params must be an object")
	}
	fields := fieldsOf(reflect.TypeFor[P]())
	for key := range given {
		if _, known := fields.known[key]; !known {
			return params, Errorf(UnknownField, "%s has no parameter %.80q", o.Name, key)
		}
	}
	for _, key := range fields.required {
		if !given[key] {
			return params, Errorf(MissingParam, "%s needs the parameter %q", o.Name, key)
		}
	}
	if len(given) > 0 {
		if err := json.Unmarshal(raw, &params); err != nil {
			return params, Errorf(InvalidParam, "%s", explain(err))
		}
	}
	return params, nil
}

// presence notes that a key has a value, without keeping it.
type presence bool

func (p *presence) UnmarshalJSON(value []byte) error {
	*p = presence(!bytes.Equal(value, []byte("null")))
	return nil
}

// explain words a type error without Go's names for things.
func explain(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err.Error()
	case mismatch.Field == "":
		return "expected an object, not a JSON " + mismatch.Value
	}
	name := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
	if mismatch.Type == reflect.TypeFor[ID]() || name == "id" {
		return strconv.Quote(name) + ` must be a decimal integer in a string, such as "7"`
	}
	return strconv.Quote(name) + " cannot be a JSON " + mismatch.Value
}

type fields struct {
	known    map[string]struct{}
	required []string
}

var fieldCache sync.Map // reflect.Type to *fields

func fieldsOf(t reflect.Type) *fields {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(*fields)
	}
	f := &fields{known: map[string]struct{}{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		if f.known[name] = struct{}{}; options == "" {
			f.required = append(f.required, name)
		}
	}
	fieldCache.Store(t, f)
	return f
}
