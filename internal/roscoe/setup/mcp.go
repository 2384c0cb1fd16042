package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"roost/internal/dotfile"
)

// The programs that can be told of the MCP server.
const (
	ClaudeCode    = "claude-code"
	ClaudeDesktop = "claude-desktop"
)

var (
	serversPath = dotfile.Path{"mcpServers"}
	entryPath   = serversPath.Key("roscoe")
)

// ClientFile is where a client keeps the user's MCP servers.
func ClientFile(client string) (string, error) {
	switch client {
	case ClaudeCode:
		home, err := os.UserHomeDir()
		return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), err
	case ClaudeDesktop:
		dir, err := os.UserConfigDir()
		return filepath.Join(dir, "Claude", "claude_desktop_config.json"), err
	}
	return "", fmt.Errorf("the client must be %s or %s, not %q", ClaudeCode, ClaudeDesktop, client)
}

// InstallMCP points the entry "roscoe" at this program. Whatever else the user has put in it stays.
func (s Setup) InstallMCP(home, path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return s.edit(home, path, func(doc *dotfile.JSON) {
		for _, object := range []dotfile.Path{serversPath, entryPath} {
			if doc.Kind(object) == dotfile.Absent {
				doc.Add(object.Parent(), object[len(object)-1], json.RawMessage("{}"))
			}
		}
		set := func(key string, value json.RawMessage) {
			var old any
			if json.Unmarshal(doc.Raw(entryPath.Key(key)), &old) != nil {
				doc.Add(entryPath, key, value)
			} else if !slices.Equal(dotfile.Compact(old), value) {
				doc.Replace(entryPath.Key(key), value)
			}
		}
		set("type", dotfile.Compact("stdio"))
		set("command", dotfile.Compact(self))
		set("args", dotfile.Compact([]string{"mcp"}))
	})
}

// RemoveMCP takes the entry out.
func (s Setup) RemoveMCP(home, path string) error {
	return s.edit(home, path, func(doc *dotfile.JSON) {
		if doc.Kind(entryPath) != dotfile.Absent {
			doc.Remove(entryPath)
			if len(doc.Keys(serversPath)) == 0 {
				doc.Remove(serversPath)
			}
		}
	})
}

// edit changes no byte but those that it must, and nothing in a file that it does not understand.
func (s Setup) edit(home, path string, change func(*dotfile.JSON)) error {
	unlock, err := dotfile.Lock(filepath.Join(home, "install.lock"), 5*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	file, err := dotfile.Read(path)
	if err != nil {
		return err
	}
	doc, err := dotfile.ParseJSON(file)
	for _, object := range []dotfile.Path{nil, serversPath, entryPath} {
		if err == nil {
			err = doc.Expect(object, dotfile.Object)
		}
	}
	if err != nil {
		return fmt.Errorf("%w; the file was left as it is", err)
	}
	before := doc.Bytes()
	change(doc)
	if slices.Equal(before, doc.Bytes()) {
		s.say("current", path)
		return nil
	}
	return s.writeOver(file, doc.Bytes())
}
