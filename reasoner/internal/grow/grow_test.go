package grow

import (
	"slices"
	"testing"
)

func TestAppendAgreesWithAppend(t *testing.T) {
	var got, want []int
	for i := range 3 * piece {
		more := []int{i, -i, 7}[:i%4]
		got, want = Append(got, more...), append(want, more...)
	}
	if !slices.Equal(got, want) {
		t.Error("the slices differ")
	}
}
