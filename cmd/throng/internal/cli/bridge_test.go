package cli

import "testing"

func TestBridgePrintsAPageForThisPlayer(t *testing.T) {
	run(t, "bridge").expect(t, exitSuccess, "<!doctype html>", `value="throng"`, `value="http://127.0.0.1:9147"`)
	run(t, "bridge", "--name", "ada", "--player", "http://localhost:4000").expect(t, exitSuccess, `value="ada"`, `value="http://localhost:4000"`)
	run(t, "bridge", "--name", "Ada Byron").expect(t, exitUsage, "small letter")
	run(t, "bridge", "--player", "9147").expect(t, exitUsage, "must look like")
}
