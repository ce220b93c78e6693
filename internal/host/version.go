// Package host describes this program and the machine it runs on.
package host

import "runtime/debug"

// release is set by scripts/release, through the linker.
var release string

// Version is the release's name, else the module's version, else "devel".
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
