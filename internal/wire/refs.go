package wire

import "reflect"

// Walk visits each ID, string and map in what value points to.
func Walk(value any, visit func(reflect.Value)) { walk(reflect.ValueOf(value), visit) }

func walk(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		walk(v.Elem(), visit)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanInterface() {
				walk(field, visit)
			}
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			for i := range v.Len() {
				walk(v.Index(i), visit)
			}
		}
	case reflect.String, reflect.Map:
		visit(v)
	case reflect.Int64:
		if v.Type() == reflect.TypeFor[ID]() {
			visit(v)
		}
	}
}

// EachID visits each ID, other than 0, in what value points to.
func EachID(value any, visit func(*ID)) {
	Walk(value, func(v reflect.Value) {
		if v.Kind() == reflect.Int64 && v.Int() != 0 {
			visit(v.Addr().Interface().(*ID))
		}
	})
}

// HostOf returns the host that the ids in an op's parameters are on, and
// whether there are any. It refuses a mixture.
func HostOf[P any](params P) (host int, named bool, err error) {
	EachID(&params, func(id *ID) {
		if named && id.Host() != host {
			err = Errorf(InvalidParam, "those are on different hosts")
		}
		host, named = id.Host(), true
	})
	return host, named, err
}
