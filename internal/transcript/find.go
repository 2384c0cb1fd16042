package transcript

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"
)

const extension = ".jsonl"

// ClaudeDir is where Claude Code keeps its files.
func ClaudeDir(home string) string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// SessionID is the id of the conversation whose transcript is at path.
func SessionID(path string) string { return strings.TrimSuffix(filepath.Base(path), extension) }

// Find returns the path of a conversation's transcript, or the newest if several projects have it.
func Find(claudeDir, sessionID string) (path string, found bool) {
	if strings.Contains(sessionID, "/") {
		return "", false
	}
	projects := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(projects) // where there are none, there is no transcript
	var paths []string
	for _, folder := range folders {
		paths = append(paths, filepath.Join(projects, folder.Name(), sessionID+extension))
	}
	return newest(paths)
}

// Latest returns the transcript written last of the conversations that began in dir.
func Latest(claudeDir, dir string) (path string, found bool) {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	folder := filepath.Join(claudeDir, "projects", strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, dir))
	return newest(slices.DeleteFunc(beside(folder), isOldSubagent))
}

func newest(paths []string) (path string, found bool) {
	var latest time.Time
	for _, candidate := range paths {
		if info, err := os.Stat(candidate); err == nil && (!found || info.ModTime().After(latest)) {
			path, found, latest = candidate, true, info.ModTime()
		}
	}
	return path, found
}

// beside lists the transcripts directly in a project's folder.
func beside(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// isOldSubagent knows the files in which older versions kept subagents, beside their conversations.
func isOldSubagent(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }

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
func below(dir string) (files, folders []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	}
	folders = []string{dir}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			innerFiles, innerFolders, innerErr := below(path)
			files, folders, err = append(files, innerFiles...), append(folders, innerFolders...), cmp.Or(err, innerErr)
		} else if strings.HasSuffix(path, extension) {
			files = append(files, path)
		}
	}
	return files, folders, err
}
