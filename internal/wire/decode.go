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
	if err := checkKeys(o.Name, raw, reflect.TypeFor[P]()); err != nil || len(raw) == 0 || string(raw) == "{}" {
		return params, err
	}
	if err := json.Unmarshal(raw, &params); err != nil {
		return params, Errorf(InvalidParam, "%s", explain(err))
	}
	return params, nil
}

// checkKeys holds an object, and those nested directly in it, against a struct.
func checkKeys(name string, raw json.RawMessage, t reflect.Type) error {
	var given map[string]presence
	if len(raw) > 0 && string(raw) != "{}" && json.Unmarshal(raw, &given) != nil {
		return Errorf(InvalidParam, "%s takes an object", name)
	}
	fields := fieldsOf(t)
	for key, value := range given {
		field, known := fields.known[key]
		if !known {
			return Errorf(UnknownField, "%s has no parameter %.80q", name, key)
		} else if field.Kind() == reflect.Struct && len(value) > 0 {
			if err := checkKeys(name+"'s "+key, json.RawMessage(value), field); err != nil {
				return err
			}
		}
	}
	for _, key := range fields.required {
		if given[key] == nil {
			return Errorf(MissingParam, "%s needs the parameter %q", name, key)
		}
	}
	return nil
}

// presence is nil for a null, the value for an object, and else empty: other
// values may be large, and are not looked at.
type presence []byte

func (p *presence) UnmarshalJSON(value []byte) error {
	if value[0] == '{' {
		*p = bytes.Clone(value)
	} else if !bytes.Equal(value, []byte("null")) {
		*p = presence{}
	}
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
	known    map[string]reflect.Type
	required []string
}

var fieldCache sync.Map // reflect.Type to *fields

func fieldsOf(t reflect.Type) *fields {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(*fields)
	}
	f := &fields{known: map[string]reflect.Type{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		f.known[name] = field.Type
		if options == "" {
			f.required = append(f.required, name)
		}
	}
	fieldCache.Store(t, f)
	return f
}
