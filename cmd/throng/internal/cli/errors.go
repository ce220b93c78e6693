package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
)

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// usageError gives exit status 2.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// located matches a message that starts with FILE:LINE:, which editors look for.
var located = regexp.MustCompile(`^[^\n]*?:\d+:(\d+:)? error: `)

// complain prints an error after which the command goes on.
func (a *app) complain(err error) {
	prefix := "throng: "
	if located.MatchString(err.Error()) {
		prefix = ""
	}
	fmt.Fprintln(a.errOut, prefix+strings.TrimRight(err.Error(), "\n"))
}

// report prints the error that ended the command.
func (a *app) report(err error) {
	a.complain(err)
	if a.json && !a.printedJSON {
		_ = a.printJSON(map[string]string{"error": err.Error()}) // the exit status still tells
	}
}

// arguments checks a command's arguments against their names, such as "GAME",
// "[DEPTH]" for one that may be left out, or "GAME..." for one or more.
func arguments(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
			return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
		}
		if len(args) > len(names) && (len(names) == 0 || !strings.Contains(names[len(names)-1], "...")) {
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		}
		return nil
	}
}
