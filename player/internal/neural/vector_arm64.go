package neural

// vectorBits is the width of the vector code to use, or 0 for none. Every arm64 CPU has NEON.
var vectorBits = 128
