package model

import (
	"slices"
	"testing"
)

func FuzzReply(f *testing.F) {
	f.Add("```json\n{\"output\":\"because\",\"transition\":\"left\"}\n```")
	choices := []string{"left", "right"}
	f.Fuzz(func(t *testing.T, text string) {
		reply, bad := shapeOf(Request{Choices: choices}).read(text)
		if _, isText := reply.Output.(string); bad == nil && (!isText || !slices.Contains(choices, reply.Choice)) {
			t.Fatalf("%+v passes", reply)
		}
	})
}
