//go:build !amd64

package neural

var findWords, findBits, shareEach = findWordsPlainly, findBitsPlainly, sharePlainly
