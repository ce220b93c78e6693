// Package compound puts together games of two boards, called left and right.
//
// A kind of board defines the roles, (can BOARD ROLE MOVE), (over BOARD) and (wins BOARD ROLE), and reads
// (plays BOARD ROLE MOVE). A way to join the boards defines legal and plays. An ending defines terminal and goal.
package compound

import (
	"embed"
	"strings"
	"testing"
)

//go:embed *.kif
var parts embed.FS

// Sheet returns the rules that a name such as connect-tuple-sum stands for: a kind of board, a way to join and an ending.
func Sheet(t testing.TB, name string) (sheet string) {
	t.Helper()
	for part := range strings.SplitSeq(name+"-common", "-") {
		text, err := parts.ReadFile(part + ".kif")
		if err != nil {
			t.Fatal(err)
		}
		sheet += string(text)
	}
	return sheet
}
