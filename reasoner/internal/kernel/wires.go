package kernel

import (
	"throng/internal/circuit"
	"throng/reasoner/internal/budget"
	"throng/reasoner/internal/lanes"
)

// Wires writes some wires of an extension of the network, for the facts in State, to the planes from End on.
func (g *Game) Wires(limits budget.Limits, nodes [][]circuit.Wire, wires []circuit.Wire) (*lanes.Kernel, error) {
	extended, net := *g, *g.Net
	extended.Net, net.Nodes = &net, nodes
	k, next, err := extended.compute(limits, g.State, wires)
	if err != nil {
		return nil, err
	}
	for i := range wires {
		k.Write(g.End+lanes.Plane(i), next())
	}
	return k, nil
}
