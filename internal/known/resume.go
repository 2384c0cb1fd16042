package known

import (
	"slices"
	"strings"

	"roost/internal/agent"
)

// maxCommandBytes bounds the command line that a tab's record keeps.
const maxCommandBytes = 32 << 10

// grammar is enough of an agent's command line to tell its flags from its
// prompt. Each field is a list of words. A flag that none has takes no value.
type grammar struct {
	one, optional, many string // flags, by how many values they take
	// once are the flags that chose or began the conversation.
	once string
	// batch are the flags and subcommands that make it something other than a conversation.
	batch string
}

func grammarOf(source string) (grammar, bool) {
	switch source {
	case agent.SourceClaude:
		return grammar{
			one: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
				--environment --fallback-model --model -n --name --permission-mode --permission-prompts --plugin-dir --plugin-url
				--remote-control-session-name-prefix --session-id --setting-sources --settings --system-prompt
				--system-prompt-file --system-prompt-snapshot --teammate-mode`,
			optional: "-d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree",
			many:     "--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools",
			once:     "-c --continue --file --fork-session --from-pr -r --resume --session-id --teleport --tmux -w --worktree",
			batch:    "-p --print --bg --background --cloud --no-session-persistence agents attach mcp",
		}, true
	case agent.SourceCodex:
		return grammar{
			one: `-c --config --enable --disable --remote-auth-token-env -m --model --local-provider -p --profile
				-s --sandbox -C --cd --add-dir -a --ask-for-approval`,
			many:  "-i --image",
			once:  "-i --image --last --all --include-non-interactive --worktree --no-daemon",
			batch: "--remote --cloud exec e review app-server exec-server",
		}, true
	case agent.SourceOpenCode:
		return grammar{
			one:   "--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit",
			many:  "--cors",
			once:  "-c --continue -s --session --fork --prompt",
			batch: "run serve web acp attach github",
		}, true
	}
	return grammar{}, false
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// withoutPrompt returns the program and the flags that a resume repeats, or nil if there can be none.
func withoutPrompt(source string, args []string) []string {
	g, resumable := grammarOf(source)
	if !resumable {
		return nil
	}
	kept := []string{args[0]}
	for rest := args[1:]; len(rest) > 0 && rest[0] != "--"; {
		flag, _, _ := strings.Cut(rest[0], "=")
		if among(g.batch, flag) {
			return nil
		}
		length := 1 + g.values(rest[0], rest[1:])
		if strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, " \n") && !among(g.once, flag) {
			kept = append(kept, rest[:length]...)
		}
		rest = rest[length:]
	}
	if len(strings.Join(kept, " ")) > maxCommandBytes {
		return nil
	}
	return kept
}

// values counts the arguments that belong to a flag.
func (g grammar) values(flag string, following []string) int {
	plain := slices.IndexFunc(following, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if plain < 0 {
		plain = len(following)
	}
	switch {
	case among(g.one, flag):
		return min(1, len(following))
	case among(g.optional, flag):
		return min(1, plain)
	case among(g.many, flag):
		return plain
	}
	return 0
}

// ResumeCommand is the command line that picks a conversation up. If held, the
// daemon that had the conversation is still running.
func ResumeCommand(c agent.Conversation, held bool) []string {
	program, flags := c.Command[:1], c.Command[1:]
	switch c.Source {
	case agent.SourceCodex:
		// A daemon reports for whichever tab started it, but lets nobody else open what it holds.
		if !held {
			flags = slices.Concat([]string{"--no-daemon"}, flags)
		}
		return slices.Concat(program, []string{"resume"}, flags, []string{"--", c.SessionID})
	case agent.SourceOpenCode:
		return slices.Concat(program, []string{"--session=" + c.SessionID}, flags)
	}
	return slices.Concat(program, []string{"--resume=" + c.SessionID}, flags)
}
