package gateset

import (
	"math/rand/v2"
	"testing"
)

func TestSetAgreesWithAMap(t *testing.T) {
	random, set := rand.New(rand.NewPCG(1, 2)), New(0)
	gates, known := [][2]int32{{}}, map[[2]int32]int32{}
	for range 20000 {
		inputs := [2]int32{random.Int32N(30), random.Int32N(300)}
		if known[inputs] == 0 {
			known[inputs] = int32(len(gates))
		}
		// Dropping a bit makes different gates collide.
		hash := Hash(Hash(0, inputs[0]/2), inputs[1])
		got := set.Intern(int(inputs[1]), hash, int32(len(gates)), func(gate int32) bool { return gates[gate] == inputs })
		if got != known[inputs] {
			t.Fatalf("%v is gate %d, want %d", inputs, got, known[inputs])
		}
		if int(got) == len(gates) {
			gates = append(gates, inputs)
		}
	}
}
