//go:build !amd64

package lanes

func isAMD() bool { return false }
