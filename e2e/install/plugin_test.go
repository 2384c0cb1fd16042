package install

import (
	"encoding/json"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

const pluginDriver = `
import { RoostAgentState } from "./plugin.mjs";
const plugin = await RoostAgentState();
for (const [type, properties] of [
  ["session.created", { info: { id: "root" } }],
  ["message.part.delta", { sessionID: "root" }],
  ["session.created", { info: { id: "child", parentID: "root" } }],
  ["permission.asked", { sessionID: "child" }],
]) await plugin.event?.({ event: { type, properties } });
await plugin.dispose?.();
`

func TestThePluginForwardsItsEventsInOrderUnderTheRootSession(t *testing.T) {
	h, node := newHome(t, ".config/opencode"), roosttest.Need(t, "node")
	h.agent("install", "opencode")
	h.Write("plugin.mjs", h.read(openCodePlugin))
	driver := h.Write("driver.mjs", pluginDriver)
	h.Env = append(h.Env, "ROOST_AGENT_HOOK="+h.Write("logger", "#!/bin/sh\n{ cat; echo; } >>events\n"))
	h.Run(node, driver)
	roosttest.Equal(t, "events outside a tab", h.read("events"), absent)

	h.Env = append(h.Env, "ROOST_TAB_ID=1", "ROOST_SOCKET="+h.Socket())
	h.Run(node, driver)
	var events []string
	for line := range strings.Lines(h.read("events")) {
		var payload struct {
			Name    string `json:"hook_event_name"`
			Session string `json:"session_id"`
		}
		h.must(json.Unmarshal([]byte(line), &payload))
		events = append(events, payload.Name+" "+payload.Session)
	}
	roosttest.Equal(t, "events", events, []string{"session.created root", "session.created root", "permission.asked root", "dispose root"})
}
