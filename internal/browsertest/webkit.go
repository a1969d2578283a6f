package browsertest

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// WebKit drives WebKitGTK, the engine of Safari, by the W3C WebDriver protocol.
type WebKit struct {
	*testing.T
	Site    string // what Open puts before a page
	session string // the address of the driver's session
}

type object = map[string]any

// StartWebKit runs WebKit on a virtual screen until the test ends, or skips the test if it is not installed.
func StartWebKit(t *testing.T) WebKit {
	for _, program := range []string{"WebKitWebDriver", "Xvfb"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not on the PATH; Debian has WebKit's tools in webkit2gtk-driver and xvfb", program)
		}
	}
	display, err := start(t, nil, "Xvfb", "-displayfd", "1", "-nolisten", "tcp").ReadString('\n')
	check(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	start(t, []string{"DISPLAY=:" + strings.TrimSpace(display), "HOME=" + t.TempDir(), "WEBKIT_DISABLE_COMPOSITING_MODE=1"},
		"WebKitWebDriver", "--host=127.0.0.1", fmt.Sprint("--port=", free.Addr().(*net.TCPAddr).Port))
	driver := "http://" + free.Addr().String()
	eventually(t, func() error { return command(http.MethodGet, driver+"/status", nil, nil) })

	var created struct{ SessionID string }
	check(t, command(http.MethodPost, driver+"/session", object{"capabilities": object{}}, &created))
	b := WebKit{T: t, session: driver + "/session/" + created.SessionID}
	t.Cleanup(func() { check(t, command(http.MethodDelete, b.session, nil, nil)) })
	return b
}

// start runs a program until the test ends, and returns its output.
func start(t *testing.T, environment []string, name string, args ...string) *bufio.Reader {
	program := exec.Command(name, args...)
	program.Env = append(os.Environ(), environment...)
	output, err := program.StdoutPipe()
	check(t, err)
	check(t, program.Start())
	t.Cleanup(func() {
		_ = program.Process.Signal(syscall.SIGTERM) // a background job of a shell ignores an interrupt
		_ = program.Wait()                          // which reports the signal
	})
	return bufio.NewReader(output)
}

// command sends a WebDriver command, and decodes its value into result unless that is nil.
func command(method, address string, parameters object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), stepTimeout)
	defer cancel()
	body, err := json.Marshal(parameters)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reply := struct{ Value any }{result}
	if response.StatusCode != http.StatusOK {
		reply.Value = nil
		_ = json.NewDecoder(response.Body).Decode(&reply)
		return fmt.Errorf("%s: %v", response.Status, reply.Value)
	}
	return json.NewDecoder(response.Body).Decode(&reply)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b WebKit) post(path string, parameters object, result any) error {
	return command(http.MethodPost, b.session+path, parameters, result)
}

func (b WebKit) evaluate(script string) (value any, err error) {
	err = b.post("/execute/sync", object{"script": helpers + script, "args": []any{}}, &value)
	return value, err
}

// Open loads a page of the site.
func (b WebKit) Open(page string) {
	b.Helper()
	b.Run("window.isLeaving = true")
	check(b.T, b.post("/url", object{"url": b.Site + page}, nil))
	b.Expect("!window.isLeaving && document.readyState", "complete") // after a step back, the driver does not always wait
}

// Back goes back a page. The driver waits for that, since it would never answer a script that
// was sent while a page comes out of the back/forward cache.
func (b WebKit) Back() {
	b.Helper()
	check(b.T, b.post("/back", object{}, nil))
}

// Type types text at the end of the first field that a CSS selector finds.
func (b WebKit) Type(selector, text string) {
	b.Helper()
	const idKey = "element-6066-11e4-a52e-4f735466cecf" // fixed by the protocol
	var element map[string]string
	check(b.T, b.post("/element", object{"using": "css selector", "value": selector}, &element))
	check(b.T, b.post("/element/"+element[idKey]+"/value", object{"text": text}, nil))
}

// Run runs a script once.
func (b WebKit) Run(script string) {
	b.Helper()
	_, err := b.evaluate(script)
	check(b.T, err)
}

// Expect waits for an expression to give a value that prints as want does.
func (b WebKit) Expect(script string, want any) {
	b.Helper()
	expect(b.T, script, want, func() (any, error) { return b.evaluate("return " + script) })
}
