package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/dotfile"
)

const (
	// codexFlagsFile is the name under which Codex trusts the hooks of its command line.
	codexFlagsFile = "/<session-flags>/config.toml"
	opencodeConfig = "OPENCODE_CONFIG_CONTENT"
)

// ForLaunch gives the agent that this process is about to become Roost's hooks
// for that one run, by its command line or by this process's environment. It adds
// none beside installed ones, takes out those of an earlier run, and edits no setting.
func ForLaunch(paths config.Paths, argv []string) (hooked []string, err error) {
	agents, program := New(paths, ByCLI).Agents, filepath.Base(argv[0])
	name := strings.TrimSuffix(program, filepath.Ext(program))
	i := slices.IndexFunc(agents, func(a Agent) bool { return a.Name == name })
	if i < 0 {
		return argv, nil
	}
	a, dir := agents[i], filepath.Join(paths.Data, "launch-hooks")
	argv = withoutFlags(argv, func(value string) bool {
		return strings.HasPrefix(value, dir+"/") || strings.HasPrefix(value, "hooks={") && strings.Contains(value, codexFlagsFile)
	})
	r := records{}.of(a)
	if installed, _ := a.planWiring(&r); installed.Entries > 0 || len(installed.Modified) > 0 { // a file that cannot be read has none
		return argv, nil
	}
	var flags []string
	switch name {
	case "claude":
		flags, err = claudeFlags(a, filepath.Join(dir, "roost"), argv)
	case "codex":
		if slices.Contains(argv, "--no-daemon") { // else the daemon's hooks are the ones that run
			flags = []string{"-c", codexHooks(a)}
		}
	case "opencode":
		err = addOpencodePlugin(filepath.Join(dir, filepath.Base(a.Files[0])))
	}
	if err != nil {
		return argv, err
	}
	at := 1
	if len(argv) > 1 && argv[1] == "resume" {
		at = 2
	}
	return slices.Concat(argv[:at], flags, argv[at:]), nil
}

// withoutFlags drops each flag whose value, the next argument, is ours.
func withoutFlags(argv []string, ours func(value string) bool) []string {
	var kept []string
	for ; len(argv) > 1 && argv[0] != "--"; argv = argv[1:] {
		if strings.HasPrefix(argv[0], "-") && ours(argv[1]) {
			argv = argv[1:]
		} else {
			kept = append(kept, argv[0])
		}
	}
	return append(kept, argv...)
}

func keepFile(path string, text []byte) error {
	file, err := dotfile.Read(path)
	if err == nil {
		err = file.Write(text)
	}
	if errors.Is(err, dotfile.ErrChanged) { // another launch has just written the same
		return nil
	}
	return err
}

// claudeFlags loads the file as a plugin if --settings is taken, as Claude Code heeds only one.
func claudeFlags(a Agent, pluginDir string, argv []string) ([]string, error) {
	byEvent := map[string][]group{}
	for _, event := range a.Events {
		byEvent[event] = []group{{[]handler{plainHandler(a, event)}}}
	}
	path := filepath.Join(pluginDir, "hooks/hooks.json")
	flags := []string{"--settings", path}
	if slices.ContainsFunc(argv, func(arg string) bool { return arg == "--settings" || strings.HasPrefix(arg, "--settings=") }) {
		flags = []string{"--plugin-dir", pluginDir}
	}
	text, err := json.Marshal(map[string]map[string][]group{hooksKey: byEvent})
	return flags, cmp.Or(err, keepFile(path, text))
}

// codexHooks is a TOML table with the handlers and the hashes that make them trusted.
func codexHooks(a Agent) string {
	var events, hashes []string
	for _, event := range a.Events {
		h := codexHandler(a, event)
		events = append(events, fmt.Sprintf(`%s=[{hooks=[{type="command",command=%s,timeout=%d}]}]`, event, dotfile.Quote(h.Command), *h.Timeout))
		hashes = append(hashes, fmt.Sprintf(`"%s:%s:0:0"={trusted_hash=%q}`, codexFlagsFile, snakeCase(event), trustHash(event, nil, h)))
	}
	return fmt.Sprintf("hooks={%s,state={%s}}", strings.Join(events, ","), strings.Join(hashes, ","))
}

// addOpencodePlugin keeps whatever settings the environment has already.
func addOpencodePlugin(path string) error {
	settings, plugins := map[string]json.RawMessage{}, []json.RawMessage{}
	err := json.Unmarshal([]byte(cmp.Or(os.Getenv(opencodeConfig), "{}")), &settings)
	if list, has := settings["plugin"]; has {
		err = json.Unmarshal(list, &plugins)
	}
	if err != nil || settings == nil {
		return fmt.Errorf("%s is not a plain JSON object with a list of plugins", opencodeConfig)
	}
	location := url.URL{Scheme: "file", Path: path}
	settings["plugin"], _ = json.Marshal(append(plugins, json.RawMessage(dotfile.Quote(location.String()))))
	text, err := json.Marshal(settings)
	if err = cmp.Or(err, keepFile(path, []byte(pluginBody))); err != nil {
		return err
	}
	return os.Setenv(opencodeConfig, string(text))
}
