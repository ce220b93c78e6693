package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"throng/games"
	"throng/reasoner"
)

// addCompletions teaches the shell each command's GAME arguments and the choices of its flags.
func addCompletions(root *cobra.Command) {
	completeGame := func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		earlier := typed[:strings.LastIndex(typed, ",")+1]
		for _, name := range games.Names() {
			if strings.HasPrefix(earlier+name, typed) {
				names = append(names, earlier+name)
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	}
	choices := func(names ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
	}
	byFlag := map[string]cobra.CompletionFunc{
		"games":              completeGame,
		backendSetting.key:   choices(append([]string{"auto"}, reasoner.Backends()...)...),
		logLevelSetting.key:  choices(logLevels...),
		logFormatSetting.key: choices(logFormats...),
	}
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			// Cobra would print help for an unknown shell, and succeed.
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(_ *cobra.Command, args []string) error {
				return usagef("want bash, zsh, fish or powershell, not %q", strings.Join(args, " "))
			}
		}
		for name, complete := range byFlag {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails where there is no such flag
		}
		if words := strings.Fields(cmd.Use); len(words) > 1 && strings.Contains(words[1], "GAME") {
			cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
				if len(args) > 0 && !strings.Contains(words[1], "...") {
					return nil, cobra.ShellCompDirectiveDefault
				}
				return completeGame(cmd, args, typed)
			}
		}
	}
}
