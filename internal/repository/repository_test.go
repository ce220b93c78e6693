package repository

import "testing"

func TestAddresses(t *testing.T) {
	for _, c := range []struct {
		address, folder string
		pinned, game    bool
	}{
		{"http://a.org/base/games/nim/v12/", "http://a.org/base/games/nim", true, true},
		{"/games/nim/v2", "/games/nim", true, true},
		{"/games/nim/", "/games/nim", false, true},
		{"/games/nim/v2/nim.kif", "/games/nim/v2/nim.kif", false, false},
		{"/games/nim.kif", "/games/nim.kif", false, false},
	} {
		if folder, pinned := CutVersion(c.address); folder != c.folder || pinned != c.pinned || IsGame(c.address) != c.game {
			t.Errorf("%s gives %s, %v and %v", c.address, folder, pinned, IsGame(c.address))
		}
	}
}
