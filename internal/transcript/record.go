package transcript

import (
	"bytes"
	"hash/fnv"
	"time"

	"roost/internal/price"
)

// record is what matters of one line. It points into that line.
type record struct {
	kind, uuid, timestamp          quoted
	sessionID, cwd, branch         quoted
	origin, title                  quoted
	sidechain, meta, compactedFrom bool
	apiError                       bool
	message                        message
	total                          ownTotal
}

type message struct {
	id, model, stopReason quoted
	content               []byte
	usage                 price.Usage
	hasUsage, fast        bool
}

// ownTotal is Claude Code's own figure for a conversation.
type ownTotal struct {
	usd            float64
	tokens         int64
	known, guessed bool
}

// parse reads a line, and reports whether it is a whole record. With onlyReplies
// it gives up on any but the model's at the first sign, which comes early in a line.
func (r *record) parse(line []byte, onlyReplies bool) bool {
	*r = record{}
	c := cursor{data: bytes.TrimPrefix(line, []byte("\uFEFF"))}
	for key := range c.fields {
		switch string(key) {
		case "type":
			if r.kind = c.text(); onlyReplies && !r.kind.is("assistant") {
				return false
			}
		case "message":
			if !r.message.parse(&c, onlyReplies) {
				return false
			}
		case "uuid":
			r.uuid = c.text()
		case "timestamp":
			r.timestamp = c.text()
		case "sessionId":
			r.sessionID = c.text()
		case "cwd":
			r.cwd = c.text()
		case "gitBranch":
			r.branch = c.text()
		case "aiTitle":
			r.title = c.text()
		case "isSidechain":
			r.sidechain = c.flag()
		case "isMeta":
			r.meta = c.flag()
		case "isCompactSummary":
			r.compactedFrom = c.flag()
		case "isApiErrorMessage":
			r.apiError = c.flag()
		case "origin":
			for key := range c.fields {
				if string(key) == "kind" {
					r.origin = c.text()
				}
			}
		case "totalCostUSD":
			r.total.usd, r.total.known = c.amount()
		case "hasUnknownModelCost":
			r.total.guessed = c.flag()
		case "modelUsage":
			r.total.countTokens(&c)
		}
	}
	return !c.broken && c.next() == 0 && r.kind != nil
}

func (m *message) parse(c *cursor, onlyReplies bool) bool {
	for key := range c.fields {
		switch string(key) {
		case "role":
			if onlyReplies && c.text().is("user") {
				return false
			}
		case "id":
			m.id = c.text()
		case "model":
			m.model = c.text()
		case "stop_reason":
			m.stopReason = c.text()
		case "content":
			m.content = c.skip()
		case "usage":
			m.parseUsage(c)
		}
	}
	return true
}

func (m *message) parseUsage(c *cursor) {
	var written, forAnHour int64
	for key := range c.fields {
		m.hasUsage = true
		switch string(key) {
		case "input_tokens":
			m.usage.Input = c.count()
		case "output_tokens":
			m.usage.Output = c.count()
		case "cache_read_input_tokens":
			m.usage.CacheRead = c.count()
		case "cache_creation_input_tokens":
			written = c.count()
		case "cache_creation":
			for key := range c.fields {
				if string(key) == "ephemeral_1h_input_tokens" {
					forAnHour = c.count()
				}
			}
		case "speed":
			m.fast = c.text().is("fast")
		}
	}
	m.usage.CacheWrite5m, m.usage.CacheWrite1h = max(0, written-forAnHour), forAnHour
}

func (t *ownTotal) countTokens(c *cursor) {
	for range c.fields {
		for key := range c.fields {
			switch string(key) {
			case "inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens":
				t.tokens += c.count()
			}
		}
	}
}

// synthetic reports whether Claude Code made the message up, as it does for an error.
func (m *message) synthetic() bool { return bytes.HasPrefix(m.model, []byte("<")) }

// billed reports whether the record tells of a request to a model.
func (r *record) billed() bool {
	return r.kind.is("assistant") && r.message.hasUsage && !r.message.synthetic()
}

// requestID is the same on each line of a message, and in every file that replays it.
func (r *record) requestID(line []byte) uint64 {
	hash := fnv.New64a()
	switch {
	case len(r.message.id) > 0:
		hash.Write(r.message.id)
	case len(r.uuid) > 0:
		hash.Write(r.uuid)
	default:
		hash.Write(line)
	}
	return hash.Sum64()
}

// pricedAs is the name of the message's model in the price table. It is known
// itself if that is the name, so that a run of messages shares one string.
func (m *message) pricedAs(known string) string {
	switch {
	case len(m.model) == 0:
		return "unknown"
	case m.fast:
		return m.model.String() + "-fast"
	case m.model.is(known):
		return known
	}
	return m.model.String()
}

// time is zero if the record has none.
func (r *record) time() (t time.Time) {
	_ = t.UnmarshalText(r.timestamp)
	return t
}
