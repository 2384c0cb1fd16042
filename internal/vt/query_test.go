package vt_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"roost/internal/version"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

func TestQueriesAreAnsweredOnce(t *testing.T) {
	for name, c := range map[string]struct{ query, reply string }{
		"DA1":                     {"\x1b[c", "\x1b[?62;22;52c"},
		"DA2":                     {"\x1b[>c", "\x1b[>1;277;0c"},
		"XTVERSION":               {"\x1b[>q", "\x1bP>|Roost(" + version.Number + ")\x1b\\"},
		"status":                  {"\x1b[5n", "\x1b[0n"},
		"cursor":                  {"\x1b[3;4H\x1b[6n\x1b[?6n", "\x1b[3;4R\x1b[?3;4R"},
		"cursor in origin mode":   {"\x1b[3;9r\x1b[?6h\x1b[6n", "\x1b[1;1R"},
		"modes":                   {"\x1b[?2026$p\x1b[?7$p\x1b[?2027$p\x1b[?999$p\x1b[4$p", "\x1b[?2026;2$y\x1b[?7;1$y\x1b[?2027;3$y\x1b[?999;0$y\x1b[4;2$y"},
		"modes that were saved":   {"\x1b[?1000h\x1b[?1000;1002s\x1b[?1000l\x1b[?1000;1002;25r\x1b[?1000$p\x1b[?25$p", "\x1b[?1000;1$y\x1b[?25;1$y"},
		"sizes":                   {"\x1b[18t\x1b[16t\x1b[14t", "\x1b[8;24;80t\x1b[6;16;8t\x1b[4;384;640t"},
		"never the title":         {"\x1b]2;rm\a\x1b[21t", ""},
		"never the clipboard":     {"\x1b]52;c;?\a", ""},
		"pen":                     {"\x1b[1;4:3;31m\x1bP$qm\x1b\\", "\x1bP1$r0;1;4:3;31m\x1b\\"},
		"region and cursor shape": {"\x1b[2;5r\x1b[4 q\x1bP$qr\x1b\\\x1bP$q q\x1b\\", "\x1bP1$r2;5r\x1b\\\x1bP1$r4 q\x1b\\"},
		"an unknown setting":      {"\x1bP$qls\x1b\\", "\x1bP0$r\x1b\\"},
		"capabilities":            {"\x1bP+q436f;5463;ls\x1b\\", "\x1bP1+r436f=323536\x1b\\\x1bP1+r5463\x1b\\\x1bP0+r\x1b\\"},
		"kitty's stack":           {"\x1b[>1u\x1b[>5u\x1b[=2;2u\x1b[?u\x1b[=4;3u\x1b[?u\x1b[<u\x1b[?u\x1b[<9u\x1b[?u", "\x1b[?7u\x1b[?3u\x1b[?1u\x1b[?0u"},
		"a stack for each screen": {"\x1b[>1u\x1b[?1049h\x1b[?u\x1b[>8u\x1b[?1049l\x1b[?u", "\x1b[?0u\x1b[?1u"},
		"modifyOtherKeys":         {"\x1b[>4;2m\x1b[?4m\x1b[>4m\x1b[?4m", "\x1b[>4;2m\x1b[>4;0m"},
		"colours end as asked":    {"\x1b]10;?\a\x1b]11;?\x1b\\", "\x1b]10;rgb:d7d7/dada/e0e0\a\x1b]11;rgb:1616/1818/1d1d\x1b\\"},
		"a colour set and reset":  {"\x1b]4;16;#f00;16;?\a\x1b]104;16\a\x1b]4;16;?\a", "\x1b]4;16;rgb:ffff/0000/0000\a\x1b]4;16;rgb:0000/0000/0000\a"},
		"dark or light":           {"\x1b[?996n\x1b]11;rgb:f/f/f\a\x1b[?996n\x1b]111\a\x1b[?996n", "\x1b[?997;1n\x1b[?997;2n\x1b[?997;1n"},
		"7501 in its turn":        {"\x1b]7501;?\a\x1b[c", "\x1b]7501;?\x1b\\\x1b[?62;22;52c"},
	} {
		t.Run(name, func(t *testing.T) {
			term := vttest.Terminal(80, 24, c.query)
			first, _ := term.Drain()
			second, _ := term.Drain()
			equal(t, "reply", string(first)+string(second), c.reply)
		})
	}
}

func TestThemeChangeIsToldOnlyToThoseWhoAsked(t *testing.T) {
	light := vt.NewPalette(0, 0xffffff, 0, [16]vt.RGB{})
	for modes, want := range map[string]string{"": "", "\x1b[?2031h": "\x1b[?997;2n"} {
		term := vttest.Terminal(6, 4, modes)
		term.SetTheme(&light)
		term.SetTheme(&light)
		term.Write([]byte("\x1b]11;?\a"))
		replies, _ := term.Drain()
		equal(t, "replies", string(replies), want+"\x1b]11;rgb:ffff/ffff/ffff\a")
	}
}

func TestOSCEffects(t *testing.T) {
	effect := func(kind vt.EffectKind, text, body string) []vt.Effect {
		return []vt.Effect{{Kind: kind, Text: text, Body: body}}
	}
	fullClipboard := strings.Repeat("x", 256<<10)
	for name, c := range map[string]struct {
		body string
		want []vt.Effect
	}{
		"title":                         {"0;a;b", effect(vt.EffectTitle, "a;b", "")},
		"a title loses its controls":    {"2;a\n\x7f\u009bb", effect(vt.EffectTitle, "ab", "")},
		"a title is cut at a character": {"2;" + strings.Repeat("漢", 400), effect(vt.EffectTitle, strings.Repeat("漢", 341), "")},
		"directory":                     {"7;file://host/tmp", effect(vt.EffectDirectory, "file://host/tmp", "")},
		"mark":                          {"133;D;1", effect(vt.EffectMark, "D;1", "")},
		"status":                        {"7501;state=idle", effect(vt.EffectStatus, "state=idle", "")},
		"notification":                  {"9;done", effect(vt.EffectNotify, "done", "")},
		"progress is none":              {"9;4;3", nil},
		"notification with a title":     {"777;notify;a;b;c", effect(vt.EffectNotify, "a", "b;c")},
		"past 1 MiB is skipped":         {"9;" + strings.Repeat("x", 3<<20), effect(vt.EffectNotify, strings.Repeat("x", 1<<20-2), "")},
		"clipboard":                     {"52;c;" + base64.StdEncoding.EncodeToString([]byte(fullClipboard)), effect(vt.EffectClipboard, "c", fullClipboard)},
		"too much for the clipboard":    {"52;c;" + base64.StdEncoding.EncodeToString([]byte(fullClipboard+"x")), nil},
		"unknown":                       {"1337;File=x", nil},
	} {
		for _, terminator := range []string{"\a", "\x1b\\"} {
			term := vttest.Terminal(6, 4, "\x1b]"+c.body+terminator+"ok")
			if _, effects := term.Drain(); !slices.Equal(effects, c.want) || sketch(term) != "/ok" {
				t.Errorf("%s: got %.80s and %q", name, fmt.Sprint(effects), sketch(term))
			}
		}
	}
}

func TestTitleComesBackFromItsStack(t *testing.T) {
	_, effects := vttest.Terminal(6, 4, "\x1b]2;shell\a\x1b[22;0t\x1b]2;vim\a\x1b[23;0t").Drain()
	equal(t, "last effect", effects[len(effects)-1], vt.Effect{Kind: vt.EffectTitle, Text: "shell"})
}

func TestLinks(t *testing.T) {
	for body, want := range map[string]string{
		"id=1;https://a/;b":             "id=1;https://a/;b",
		";https://a/é\u009c":            ";https://a/%C3%A9%C2%9C",
		"id=1;":                         "",
		";" + strings.Repeat("x", 2048): "",
	} {
		for _, row := range vttest.Terminal(6, 1, "\x1b]8;"+body+"\a\x1b[ma\x1b]8;;\ab").Lines(0, 1) {
			equal(t, "inside", row.Extra(row.Cell(0)).Link, want)
			equal(t, "after", row.Extra(row.Cell(1)).Link, "")
		}
	}
}
