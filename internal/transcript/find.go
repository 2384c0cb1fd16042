package transcript

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const extension = ".jsonl"

// ClaudeDir is where Claude Code keeps its files.
func ClaudeDir(home string) string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// SessionID is the id of the conversation whose transcript is at path.
func SessionID(path string) string { return strings.TrimSuffix(filepath.Base(path), extension) }

// Find returns the path of a conversation's transcript, or the newest if several projects have it.
func Find(claudeDir, sessionID string) (found string, ok bool) {
	var newest os.FileInfo
	projects := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(projects) // where there are none, there is no transcript
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), sessionID+extension)
		info, err := os.Stat(path)
		if err == nil && SessionID(path) == sessionID && (newest == nil || info.ModTime().After(newest.ModTime())) {
			newest, found = info, path
		}
	}
	return found, found != ""
}

// SessionOf returns the conversation of a running Claude Code, for one that has no hooks to tell it.
func SessionOf(claudeDir string, pid int) string {
	var status struct {
		SessionID string `json:"sessionId"`
	}
	if data, err := os.ReadFile(filepath.Join(claudeDir, "sessions", strconv.Itoa(pid)+".json")); err == nil {
		_ = json.Unmarshal(data, &status)
	}
	return status.SessionID
}

// below lists the transcripts and the folders under dir, at any depth, in order of name.
func below(dir string) (files, folders []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, nil
	}
	folders = []string{dir}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			innerFiles, innerFolders := below(path)
			files, folders = append(files, innerFiles...), append(folders, innerFolders...)
		} else if strings.HasSuffix(path, extension) {
			files = append(files, path)
		}
	}
	return files, folders
}
