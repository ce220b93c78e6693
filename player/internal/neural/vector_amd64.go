package neural

import "golang.org/x/sys/cpu"

// vectorBits is the width of the vector code to use, or 0 for none.
var vectorBits = widestVectors()

func widestVectors() int {
	switch {
	case !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2:
	case cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL:
		return 512
	case cpu.X86.HasAVX2 && cpu.X86.HasFMA:
		return 256
	}
	return 0
}

//lint:ignore U1000 The vector code reads it.
var signs = [2]float32{1, -1}

//lint:ignore U1000 The vector code reads it.
var fixedSigns = [4]int16{1, 1, -1, -1}
