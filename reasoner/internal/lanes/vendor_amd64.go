package lanes

import "sync"

var isAMD = sync.OnceValue(func() bool {
	const auth = 0x68747541 // of AuthenticAMD
	return vendor() == auth
})

// vendor returns the first four letters of the name of the CPU's maker.
func vendor() uint32
