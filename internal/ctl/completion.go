package ctl

import (
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/wire"
)

// completionPatience keeps a wedged session from freezing somebody's shell.
const completionPatience = 5 * time.Second

// bashCompletion is our own, as cobra's needs the bash-completion package.
const bashCompletion = `_roostctl() {
	local line words current=$2
	COMPREPLY=()
	read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
	[[ ${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
	while IFS= read -r line; do
		case $line in
		:0) compopt -o default 2>/dev/null ;;
		:16) compopt -o dirnames 2>/dev/null ;;
		:*) ;;
		"$current"*) COMPREPLY+=("$(printf %q "$line")") ;;
		esac
	done < <("$1" __completeNoDesc "${words[@]:1}" 2>/dev/null)
}
complete -F _roostctl roostctl
`

func (a *app) completion() *cobra.Command {
	cmd := a.verb("completion bash|zsh|fish", "Print a shell's completion script", func(cmd *cobra.Command, args []string) error {
		switch args[0] {
		case "zsh":
			return cmd.Root().GenZshCompletion(a.stdout)
		case "fish":
			return cmd.Root().GenFishCompletion(a.stdout, true)
		}
		_, err := a.stdout.WriteString(bashCompletion)
		return err
	})
	cmd.Args, cmd.ValidArgs = cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), []string{"bash", "zsh", "fish"}
	cmd.Example = "  eval \"$(roostctl completion bash)\"\n  source <(roostctl completion zsh)\n  roostctl completion fish | source"
	return cmd
}

func asksForCompletions(args []string) bool {
	return len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd)
}

// offerCompletions goes by the names and types of flags, so that a new verb needs to do nothing.
func (a *app) offerCompletions(cmd *cobra.Command) {
	if !strings.Contains(cmd.Use, " ") && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if complete := a.completerOf(cmd, flag); complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // it fails only for a flag that has one
		}
	})
	for _, child := range cmd.Commands() {
		a.offerCompletions(child)
	}
}

func (a *app) completerOf(cmd *cobra.Command, flag *pflag.Flag) cobra.CompletionFunc {
	switch name, kind := flag.Name, flag.Value.Type(); {
	case name == tabFlag || strings.HasSuffix(name, "-tab"):
		return a.fromProjects(func(p wire.Project, offer func(string, string)) {
			for _, tab := range p.Tabs {
				offer(tab.ID.String(), p.Name+": "+tab.Title)
			}
		})
	case name == paneFlag || strings.HasSuffix(name, "-pane"):
		return a.fromProjects(func(p wire.Project, offer func(string, string)) {
			for i, tab := range p.Tabs {
				if i == 0 || p.Tabs[i-1].PaneID != tab.PaneID {
					offer(tab.PaneID.String(), p.Name+": "+tab.Title)
				}
			}
		})
	case name == "ask":
		return completeFrom(a, wire.InboxList, func(inbox wire.Inbox, offer func(string, string)) {
			for _, ask := range inbox.Asks {
				offer(ask.ID.String(), ask.Title)
			}
		})
	case name == "project-id" || name == "id" && cmd.Parent().Name() == "project":
		return a.fromProjects(func(p wire.Project, offer func(string, string)) { offer(p.ID.String(), p.Name) })
	case name == "project":
		return a.fromProjects(func(p wire.Project, offer func(string, string)) { offer(p.Name, p.Cwd) })
	case kind == "dir":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case strings.Contains(kind, "|"):
		return cobra.FixedCompletions(strings.Split(kind, "|"), cobra.ShellCompDirectiveNoFileComp)
	}
	return nil
}

func (a *app) fromProjects(visit func(p wire.Project, offer func(word, description string))) cobra.CompletionFunc {
	return completeFrom(a, wire.TabList, func(list wire.TabListResult, offer func(string, string)) {
		for _, project := range list.Projects {
			visit(project, offer)
		}
	})
}

// completeFrom asks the Roost that the command line names. With none, it offers nothing.
func completeFrom[P, R any](a *app, op wire.Op[P, R], visit func(result R, offer func(word, description string))) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		var params P
		var result R
		if s, err := a.connectDirect(); err == nil {
			s.deadline = time.Now().Add(scaled(completionPatience))
			result, _ = op.Call(s, params)
		}
		visit(result, func(word, description string) {
			offers = append(offers, cobra.CompletionWithDesc(spelledOut(word), spelledOut(description)))
		})
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

func spelledOut(text string) string {
	var out plain
	out.line("%s", text)
	return strings.TrimSuffix(out.String(), "\n")
}
