//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestServe has a script of its own because it needs Ctrl-C.
func TestServe(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/serve", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"fails": fails, "sample": writeSample, "visit": visit,
	}})
}

// visit PAGE ARGS... starts wordeq serve ARGS, prints its address and one page, and requires a clean stop.
func visit(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.Command("wordeq", append([]string{"serve", "--json"}, args[1:]...)...)
	server.Dir, server.Stderr = ts.MkAbs("."), ts.Stderr()
	output, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	defer func() {
		_ = server.Process.Signal(os.Interrupt) // if it has ended, Wait says why
		ts.Check(server.Wait())
	}()
	var started struct{ URL string }
	ts.Check(json.NewDecoder(output).Decode(&started))
	response, err := http.Get(started.URL + args[0])
	ts.Check(err)
	_, err = io.Copy(ts.Stdout(), io.MultiReader(strings.NewReader(started.URL+"\n"), response.Body))
	ts.Check(err)
	ts.Check(response.Body.Close())
}
