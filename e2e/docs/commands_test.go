package docs

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"roost/internal/roosttest"
)

var (
	programs = []string{"roostctl", "roscoe"}
	verbRow  = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +\S`)
	flagRow  = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z0-9-]+)( \S)?`)
	verbLike = regexp.MustCompile(`^[a-z][a-z-]*$`)
)

// command is a verb, as its program's own help describes it.
type command struct {
	path    string
	aliases []string
	verbs   map[string]*command
	// flags says of each whether it takes a value.
	flags map[string]bool
}

func describe(h *roosttest.Home, path ...string) *command {
	help := h.Run(path[0], slices.Concat(path[1:], []string{"--help"})...)
	c := &command{path: strings.Join(path, " "), verbs: map[string]*command{}, flags: map[string]bool{}}
	before, flags, _ := strings.Cut(help, "\nFlags:\n")
	for _, row := range flagRow.FindAllStringSubmatch(flags, -1) {
		c.flags[row[1]], c.flags[row[2]] = row[3] != "", row[3] != ""
	}
	delete(c.flags, "")
	_, verbs, _ := strings.Cut(before, "\nAvailable Commands:\n")
	for _, row := range verbRow.FindAllStringSubmatch(verbs, -1) {
		c.verbs[row[1]] = describe(h, slices.Concat(path, row[1:])...)
	}
	if _, aliases, found := strings.Cut(before, "\nAliases:\n"); found {
		names, _, _ := strings.Cut(aliases, "\n")
		c.aliases = strings.Split(strings.TrimSpace(names), ", ")
	}
	return c
}

func (c *command) verb(name string) *command {
	for listed, verb := range c.verbs {
		if listed == name || slices.Contains(verb.aliases, name) {
			return verb
		}
	}
	return nil
}

// accepts checks the verbs and the flags among some arguments.
func (c *command) accepts(args []string) error {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		word := strings.Trim(args[i], "[]")
		if flag, _, joined := strings.Cut(word, "="); len(flag) > 1 && flag[0] == '-' {
			valued, known := c.flags[flag]
			if !known {
				return fmt.Errorf("%s has no flag %s", c.path, flag)
			} else if valued && !joined {
				i++
			}
		} else if len(c.verbs) > 0 && verbLike.MatchString(word) {
			verb := c.verb(word)
			if verb == nil {
				return fmt.Errorf("%s has no verb %s", c.path, word)
			}
			c = verb
		}
	}
	return nil
}

// calls lists the command lines in a block that run one of the programs. Each
// variable or substitution in them is 1, which will do for an id and for text.
func calls(t *testing.T, p page, b block) (lines [][]string) {
	script, _ := b.script()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), p.name)
	check(t, err)
	config := &expand.Config{
		Env: expand.FuncEnviron(func(name string) string {
			return cmp.Or(map[string]string{"ROOST_ROOSTCTL": "roostctl", "IFS": " "}[name], "1")
		}),
		CmdSubst: func(w io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(w, "1")
			return err
		},
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			if program, _ := expand.Literal(config, call.Args[0]); slices.Contains(programs, program) {
				line, err := expand.Fields(config, call.Args...)
				check(t, err)
				lines = append(lines, line)
			}
		}
		return true
	})
	return lines
}

func TestTheManualAndTheProgramsHaveTheSameVerbsAndFlags(t *testing.T) {
	t.Parallel()
	h, described, everything := roosttest.NewHome(t), map[string]*command{}, ""
	for _, program := range programs {
		described[program] = describe(h, program)
	}
	for _, p := range manual(t) {
		var lines [][]string
		for _, b := range p.blocks {
			lines = append(lines, calls(t, p, b)...)
		}
		for _, span := range p.spans {
			lines = append(lines, strings.Split(span, " "))
		}
		for _, line := range lines {
			if c := described[line[0]]; c != nil {
				if err := c.accepts(line[1:]); err != nil {
					t.Errorf("%s: %q: %v", p.name, strings.Join(line, " "), err)
				}
			}
		}
		text, err := os.ReadFile(filepath.Join(roosttest.Root(), p.name))
		check(t, err)
		everything += string(text)
	}
	mentioned := regexp.MustCompile(`[\w-]+`).FindAllString(everything, -1)
	for _, c := range described {
		c.checkMentioned(t, mentioned)
	}
}

func (c *command) checkMentioned(t *testing.T, words []string) {
	for flag := range c.flags {
		if strings.HasPrefix(flag, "--") && !slices.Contains(words, flag) {
			t.Errorf("no page has %s, a flag of %s", flag, c.path)
		}
	}
	for name, verb := range c.verbs {
		if verb.checkMentioned(t, words); !slices.Contains(words, name) {
			t.Errorf("no page has %s", verb.path)
		}
	}
}

// With no session and no ssh to run, a line may fail in any way but by its usage.
func TestRoostctlTakesTheValuesOfEachLine(t *testing.T) {
	t.Parallel()
	h, tried := roosttest.NewHome(t), 0
	h.Env = append(h.Env, "ROOST_TAB_ID=1", "ROOST_SESSION_BIN=/bin/false", "ROOST_SSH_BIN=/bin/false")
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			for _, line := range calls(t, p, b) {
				if line[0] != "roostctl" {
					continue
				}
				cmd := h.Command(line[0], line[1:]...)
				cmd.Stdin = strings.NewReader(`[{"id": "1", "title": "1"}]`)
				if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() == 2 {
					t.Errorf("%s: %q: %s", p.name, line, out)
				}
				tried++
			}
		}
	}
	if tried == 0 {
		t.Fatal("no line was found")
	}
}
