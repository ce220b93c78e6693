// Throng is a General Game Playing player. Run "throng help" for its commands.
package main

import (
	"os"

	"throng/cmd/throng/internal/cli"
)

func main() { os.Exit(cli.Main()) }
