package vt_test

import (
	"slices"
	"strings"
	"testing"

	"roost/internal/vt"
)

func TestKittyNotifications(t *testing.T) {
	for name, test := range map[string]struct {
		chunks []string
		want   []string // each is the title, a bar and the body
		reply  string
	}{
		"one line":             {chunks: []string{";Built; all good"}, want: []string{"Built; all good|"}},
		"chunks":               {chunks: []string{"i=a:d=0;Bu", "i=a:d=0;ilt", "i=a:p=body;in 3s"}, want: []string{"Built|in 3s"}},
		"a body alone":         {chunks: []string{"p=body;Built"}, want: []string{"Built|"}},
		"base64 cut anywhere":  {chunks: []string{"d=0:e=1;QnVpb", "e=1;HQ"}, want: []string{"Built|"}},
		"base64 in each chunk": {chunks: []string{"d=0:e=1;QnU=", "e=1;aWx0"}, want: []string{"Built|"}},
		"an icon comes last":   {chunks: []string{"i=a:d=0;Built", "i=a:p=icon:e=1;AAAA"}, want: []string{"Built|"}},
		"another id":           {chunks: []string{"i=a:d=0;never ended", "i=b;Built"}, want: []string{"Built|"}},
		"nothing to show":      {chunks: []string{"i=a:d=0;Built", "i=a:p=close;", "no payload", ";"}},
		"too long":             {chunks: []string{";" + strings.Repeat("x", 9000)}, want: []string{strings.Repeat("x", 8192) + "|"}},
		"a query":              {chunks: []string{"i=a $(b):p=?;"}, reply: "\x1b]99;i=ab:p=?;o=always:p=title,body\x1b\\"},
	} {
		terminal := vt.New(20, 2, vt.Options{})
		for _, chunk := range test.chunks {
			terminal.Write([]byte("\x1b]99;" + chunk + "\x1b\\"))
		}
		reply, effects := terminal.Drain()
		var have []string
		for _, effect := range effects {
			have = append(have, effect.Text+"|"+effect.Body)
		}
		if !slices.Equal(have, test.want) || string(reply) != test.reply {
			t.Errorf("%s: have %q and the reply %q, want %q and %q", name, have, reply, test.want, test.reply)
		}
	}
}
