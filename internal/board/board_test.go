package board

import "fmt"

func summary(l *Layout) string {
	if l == nil {
		return "none"
	}
	return fmt.Sprintf("%s %d×%d×%d", l.Style, l.Boards, len(l.Rows), len(l.Columns))
}
