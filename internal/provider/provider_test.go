package provider

import "testing"

func FuzzReply(f *testing.F) {
	f.Add([]byte("\ufeff"+`[{"id":"a","title":"b"}]`), false)
	f.Add([]byte(`{"items":[{"id":"a","title":"b","subtitle":"c"}],"placeholder":"d"}`), true)
	f.Fuzz(func(t *testing.T, output []byte, acted bool) {
		reply, err := parse(output, acted)
		for _, item := range reply.Items {
			if err != nil || item.ID == "" || item.Title == "" {
				t.Fatalf("%+v with %v", item, err)
			}
		}
	})
}
