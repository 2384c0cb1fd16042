package workload

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"
)

var transcriptModels = []string{"claude-opus-4-6", "claude-opus-4-6", "claude-sonnet-4-6", "claude-haiku-4-5-20251001"}

// transcript writes one file of a conversation, in the shape that Claude Code gives it.
type transcript struct {
	*writer
	session, cwd, model string
	sidechain           bool
	at                  time.Time
	context             int
}

// Transcripts fills Claude Code's folder with about size bytes of conversations:
// a month's, in eight projects, some with subagents and some forked from another.
func Transcripts(claudeDir string, seed uint64, size int) error {
	w, month := newWriter(seed), time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	var previous []byte
	for written := 0; written < size; {
		project := fmt.Sprint("project", w.IntN(8))
		t := &transcript{writer: w, session: w.uuid(), cwd: "/src/" + project, at: month.Add(time.Duration(w.IntN(30*24*60)) * time.Minute)}
		base, length := filepath.Join(claudeDir, "projects", "-src-"+project, t.session), min(w.size(400<<10), size/8)
		if w.IntN(10) == 0 {
			w.Write(previous)
		}
		paths := []string{base + ".jsonl"}
		for range max(0, w.IntN(6)-3) {
			paths = append(paths, fmt.Sprintf("%s/subagents/agent-%016x.jsonl", base, w.Uint64()))
		}
		for i, path := range paths {
			t.model, t.sidechain, t.context = pick(w.Rand, transcriptModels), i > 0, 12_000
			for w.Len() < length/(1+2*i) {
				t.exchange()
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				return err
			}
			if err := os.WriteFile(path, w.Bytes(), 0o600); err != nil {
				return err
			}
			if written += w.Len(); i == 0 {
				previous = append(previous[:0], w.Bytes()...)
			}
			w.Reset()
		}
	}
	return nil
}

// size has the long tail that the lengths of files and conversations have.
func (w *writer) size(median int) int { return int(float64(median) * math.Exp(1.2*w.NormFloat64())) }

func (w *writer) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", w.Uint32(), w.IntN(1<<16), w.IntN(1<<12), w.IntN(1<<12), w.Uint64()>>16)
}

// quotedText is a JSON string with about size bytes of lines, some of which have quotes.
func (w *writer) quotedText(size int) string {
	start := w.Len()
	for w.Len()-start < size {
		w.text(w.lineWidth(), func() {})
		w.WriteString(pick(w.Rand, []string{"\n", "\n", "\n", " \"ok\"\n"}))
	}
	quoted, _ := json.Marshal(string(w.Bytes()[start:]))
	w.Truncate(start)
	return string(quoted)
}

func (t *transcript) line(fields, more string) {
	t.at = t.at.Add(time.Duration(t.IntN(4000)) * time.Millisecond)
	fmt.Fprintf(t, `{"parentUuid":%q,"isSidechain":%t,%s,"uuid":%q,"timestamp":%q,%s"userType":"external","entrypoint":"cli","cwd":%q,"sessionId":%q,"version":"2.1.358","gitBranch":"main"}`+"\n",
		t.uuid(), t.sidechain, fields, t.uuid(), t.at.Format("2006-01-02T15:04:05.000Z"), more, t.cwd, t.session)
}

// exchange is one request to the model, with the result of the tool that it calls.
func (t *transcript) exchange() {
	if t.IntN(12) == 0 {
		t.line(`"type":"user","message":{"role":"user","content":`+t.quotedText(t.size(150))+`}`, "")
	}
	id, written := t.Uint64(), t.size(900)
	hour := written * t.IntN(2)
	usage := fmt.Sprintf(`{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard","cache_creation":{"ephemeral_1h_input_tokens":%d,"ephemeral_5m_input_tokens":%d},"inference_geo":"","iterations":[],"speed":"standard"}`,
		1+t.IntN(9), written, t.context, t.size(300), hour, written-hour)
	t.context = (t.context + written) % 180_000
	blocks := []string{
		`{"type":"thinking","thinking":` + t.quotedText(t.size(400)) + `,"signature":"` + t.uuid() + `"}`,
		`{"type":"text","text":` + t.quotedText(t.size(120)) + `}`,
		fmt.Sprintf(`{"type":"tool_use","id":"toolu_%x","name":"Bash","input":{"command":%s,"description":"Run it"}}`, id, t.quotedText(t.size(150))),
	}
	for _, block := range blocks[t.IntN(len(blocks)):] {
		t.line(fmt.Sprintf(`"message":{"id":"msg_%x","type":"message","role":"assistant","model":%q,"content":[%s],"stop_reason":"tool_use","stop_sequence":null,"usage":%s},"requestId":"req_%[1]x","type":"assistant"`,
			id, t.model, block, usage), "")
	}
	result := t.quotedText(t.size(1500))
	t.line(fmt.Sprintf(`"type":"user","message":{"role":"user","content":[{"tool_use_id":"toolu_%x","type":"tool_result","content":%s,"is_error":%t}]}`, id, result, t.IntN(15) == 0),
		`"toolUseResult":{"stdout":`+result+`,"stderr":"","interrupted":false},`)
	t.line(`"type":"attachment"`, `"attachment":{"type":"hook_success","content":""},`)
}
