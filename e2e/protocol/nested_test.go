package protocol_test

import (
	"encoding/json"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestAnObjectInsideParamsIsAsStrictAsThey(t *testing.T) {
	s := start(t)
	for end, want := range map[string]wire.Code{
		`{"line":0,"col":1}`: "", `{"line":0}`: wire.MissingParam, `{"line":0,"col":1,"row":0}`: wire.UnknownField, `7`: wire.InvalidParam,
	} {
		_, err := s.Do(wire.TabReadText.Name, json.RawMessage(`{"tab_id":"`+s.tab.String()+`","start":{"line":0,"col":0},"end":`+end+`}`))
		roosttest.Equal(t, "the code for "+end, wire.CodeOf(err), want)
	}
}
