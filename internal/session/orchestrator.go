package session

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"roost/internal/agent"
	"roost/internal/config"
	"roost/internal/transcript"
	"roost/internal/wire"
	"roost/internal/workspace"
)

//go:embed orchestrator.md
var orchestratorPrompt string

// unaskedTools only read, or meet the policy. Claude Code still asks before the
// others, which can run any command.
const unaskedTools = "get_layout read_pane list_agents wait_for_events focus_pane open_review task_status task_diff " +
	"new_agent_task agent_respond close_pane merge_task discard_task"

func init() {
	handle(wire.OrchestratorStart, (*Session).startOrchestrator, 0)
	handle(wire.OrchestratorGet, (*Session).getOrchestrator, ungated)
}

func (s *Session) getOrchestrator(*call, wire.Empty) (wire.Orchestrator, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if drawer := s.ws.Drawer(); drawer != nil {
		return wire.Orchestrator{Running: true, PaneID: new(drawer.Root.Pane.ID), TabID: new(drawer.Selected)}, nil
	}
	return wire.Orchestrator{}, nil
}

func (s *Session) startOrchestrator(c *call, p wire.OrchestratorParams) (wire.TabParams, error) {
	if c.window == nil {
		return wire.TabParams{}, wire.Errorf(wire.Forbidden, "only a person starts the orchestrator, from a window")
	}
	if running, _ := s.getOrchestrator(c, wire.Empty{}); running.Running {
		return wire.TabParams{TabID: *running.TabID}, nil
	}
	argv, err := s.orchestratorCommand()
	if err != nil {
		return wire.TabParams{}, err
	}
	params := wire.TabOpenParams{
		Argv: argv, Cwd: s.paths.Home, Cols: p.Cols, Rows: p.Rows, Activate: new(false),
		Env: map[string]string{"MCP_TOOL_TIMEOUT": "600000"}, // longer than wait_for_events
	}
	opened, err := s.open(c, params, destination{place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		if tx.ws.Drawer() != nil {
			return nil, nil, wire.Errorf(wire.Stale, "another window has just started the orchestrator")
		}
		drawer := tx.ws.AddProject("Orchestrator", tx.paths.Home, tx.now)
		drawer.Drawer = true
		return drawer, drawer.Root.Pane, nil
	}})
	return wire.TabParams{TabID: opened.Tab.ID}, err
}

type mcpServer struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// orchestratorCommand carries on the last conversation, if Claude Code still has it.
func (s *Session) orchestratorCommand() ([]string, error) {
	dir := filepath.Join(s.paths.Boo, "orchestrator")
	window, err := config.Beside(s.keeper.Greeting.Binary, "roost")
	if err != nil {
		return nil, err
	} else if err := config.MakePrivateDir(dir); err != nil {
		return nil, err
	}
	servers, err := json.Marshal(map[string]map[string]mcpServer{"mcpServers": {"boo": {window, []string{"mcp"}}}})
	if err != nil {
		return nil, err
	}
	serversFile, idFile := filepath.Join(dir, "mcp.json"), filepath.Join(dir, "session-id")
	if err := os.WriteFile(serversFile, servers, 0o600); err != nil {
		return nil, err
	}
	saved, _ := os.ReadFile(idFile) // without one, it starts afresh
	flag, id := "--resume", strings.TrimSpace(string(saved))
	if _, kept := transcript.Find(transcript.ClaudeDir(s.paths.Home), id); !kept {
		flag, id = "--session-id", uuid.NewString()
	}
	return []string{
		agent.SourceClaude, flag, id, "--mcp-config", serversFile, "--append-system-prompt", orchestratorPrompt,
		"--allowedTools", "mcp__boo__" + strings.ReplaceAll(unaskedTools, " ", ",mcp__boo__"),
	}, os.WriteFile(idFile, []byte(id+"\n"), 0o600)
}
