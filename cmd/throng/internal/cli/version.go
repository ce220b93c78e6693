package cli

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"throng/internal/host"
	"throng/reasoner"
)

func addVersion(a *app, root *cobra.Command) {
	root.Version = host.Version()
	root.SetVersionTemplate("throng {{.Version}}\n")
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Print the version, and what this machine can run",
		Args:  arguments(),
		RunE: func(*cobra.Command, []string) error {
			about := struct {
				Version  string   `json:"version"`
				Go       string   `json:"go"`
				OS       string   `json:"os"`
				Arch     string   `json:"arch"`
				CPU      string   `json:"cpu"`
				Backends []string `json:"backends"`
			}{host.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, host.CPU(), reasoner.Backends()}
			if a.json {
				return a.printJSON(about)
			}
			a.printf("throng %s\nbuilt with %s for %s/%s\nCPU: %s\nback ends: %s\n",
				about.Version, about.Go, about.OS, about.Arch, about.CPU, strings.Join(about.Backends, ", "))
			return nil
		},
	})
}
