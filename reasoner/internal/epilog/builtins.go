package epilog

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"throng/internal/infix"
)

// arities holds the built-ins that we have. Only plus may take more arguments.
var arities = map[string]int{"distinct": 2, "plus": 3, "minus": 3, "leq": 2, "countofall": 3}

// lacking holds the built-ins that override whatever a sheet means by their
// names, JavaScript's Math functions among them.
var lacking = strings.Fields(`
	same less mutex times quotient remainder member exists evaluate setofall
	abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz32 cos cosh exp expm1 floor fround hypot imul
	log log10 log1p log2 max min pow random round sign sin sinh sqrt tan tanh trunc`)

// likelyLacking holds the names of list, string and aggregate functions. They
// count as built-ins only in a sheet that gives them no meaning of its own.
var likelyLacking = strings.Fields(`
	append revappend reverse length listify delistify minimum maximum range midrange sum median mean variance stddev
	stringappend stringjoin stringmin stringify symbolize readstring matches submatches symleq choose if`)

func isBuiltIn(atom *infix.Term) bool {
	if len(atom.Args) == 0 {
		return atom.Kind == infix.Symbol && (atom.Name == "true" || atom.Name == "false")
	}
	return atom.Kind == infix.Symbol && arities[atom.Name] > 0
}

func (r *reporter) checkBuiltIn(call *infix.Term, hasMeaning bool) {
	arity := arities[call.Name]
	switch {
	case len(call.Args) == 0:
	case arity > 0 && len(call.Args) != arity && (call.Name != "plus" || len(call.Args) < arity):
		r.fail(call.Pos, "the built-in %s takes %d arguments, but has %d", call.Name, arity, len(call.Args))
	case slices.Contains(lacking, call.Name), !hasMeaning && slices.Contains(likelyLacking, call.Name):
		r.fail(call.Pos, "the built-in %s is not supported: Throng has distinct, plus, minus, leq and countofall", call.Name)
	}
}

// number reads a decimal constant.
func number(symbol string) (float64, bool) {
	if strings.Trim(symbol, "0123456789.+-eE") != "" {
		return 0, false
	}
	value, err := strconv.ParseFloat(symbol, 64)
	return value, err == nil
}

// calculate applies plus, minus or leq, which has no result.
func calculate(function string, a, b float64) (result string, holds bool) {
	switch function {
	case "leq":
		return "", a <= b
	case "minus":
		b = -b
	}
	if a+b == 0 {
		return "0", true // never -0
	}
	return strconv.FormatFloat(a+b, 'f', -1, 64), !math.IsInf(a+b, 0)
}
