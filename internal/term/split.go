package term

import (
	"errors"
	"fmt"
	"strings"
)

var errTooDeep = fmt.Errorf("parentheses are nested deeper than %d", MaxDepth)

// Split returns the items of one parenthesised list, each as it was written.
// It skips KIF comments between items.
func Split(list string) ([]string, error) {
	token, rest := nextToken(list)
	if token != "(" {
		return nil, errors.New("a list must start with (")
	}
	var items []string
	var item string
	for depth := 0; ; {
		if depth == 0 {
			item = skipSpace(rest)
		}
		switch token, rest = nextToken(rest); token {
		case "":
			return nil, errors.New("a ( is never closed")
		case "(":
			// A message wraps a sheet in two more lists, which do not count.
			if depth++; depth > MaxDepth+1 {
				return nil, errTooDeep
			}
		case ")":
			depth--
		}
		if depth == 0 {
			items = append(items, item[:len(item)-len(rest)])
		} else if depth < 0 {
			if skipSpace(rest) != "" {
				return nil, errors.New("text follows the closing )")
			}
			return items, nil
		}
	}
}

// nextToken returns a parenthesis or a symbol, or "" at the end of the text.
func nextToken(text string) (token, rest string) {
	text = skipSpace(text)
	end := 0
	for end < len(text) && text[end] > ' ' && text[end] != '(' && text[end] != ')' && text[end] != ';' {
		end++
	}
	if end == 0 && text != "" {
		end = 1
	}
	return text[:end], text[end:]
}

func skipSpace(text string) string {
	for text != "" {
		switch {
		case text[0] <= ' ':
			text = text[1:]
		case text[0] == ';':
			end := strings.IndexAny(text, "\r\n")
			if end < 0 {
				return ""
			}
			text = text[end:]
		default:
			return text
		}
	}
	return ""
}
