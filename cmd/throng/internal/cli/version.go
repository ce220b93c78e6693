package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"throng/internal/host"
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
				Version string `json:"version"`
				Go      string `json:"go"`
				OS      string `json:"os"`
				Arch    string `json:"arch"`
				CPU     string `json:"cpu"`
			}{host.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, host.CPU()}
			if a.json {
				return a.printJSON(about)
			}
			a.printf("throng %s\nbuilt with %s for %s/%s\nCPU: %s\n", about.Version, about.Go, about.OS, about.Arch, about.CPU)
			return nil
		},
	})
}
