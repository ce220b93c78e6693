package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Tab is one page. Its methods stop the test when they fail.
type Tab struct {
	t        testing.TB
	window   window // nil once it is closed
	expected []string

	mu     sync.Mutex
	errors []string
}

func (tab *Tab) do(step func(context.Context) error) {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := step(ctx); err != nil {
		tab.t.Fatalf("browser: %v", err)
	}
}

// Close closes the tab, and reports its console's errors.
func (tab *Tab) Close() {
	if tab.window == nil {
		return
	}
	tab.do(func(ctx context.Context) error { tab.window.close(ctx); return nil })
	tab.window = nil
	for _, fault := range tab.faults() {
		tab.t.Errorf("browser console: %s", fault)
	}
}

// Expect lets pass the console errors that contain this text.
func (tab *Tab) Expect(text string) { tab.expected = append(tab.expected, text) }

func (tab *Tab) noteError(message string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.errors = append(tab.errors, message)
}

// faults returns the console errors so far that were not expected.
func (tab *Tab) faults() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tab.errors), func(message string) bool {
		return slices.ContainsFunc(tab.expected, func(text string) bool { return strings.Contains(message, text) })
	})
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](tab *Tab, expression string) (value T) {
	tab.t.Helper()
	tab.do(func(ctx context.Context) error {
		text, err := tab.window.evaluate(ctx, expression)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, &value)
	})
	return value
}

// Go loads a page.
func (tab *Tab) Go(url string) {
	tab.t.Helper()
	tab.do(func(ctx context.Context) error { return tab.window.navigate(ctx, url) })
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.do(tab.window.reload)
}

// Press presses keys in turn, such as "n", "Enter", "ArrowUp" or "Control+s".
func (tab *Tab) Press(keys ...string) {
	tab.t.Helper()
	for _, key := range keys {
		key, control := strings.CutPrefix(key, "Control+")
		tab.do(func(ctx context.Context) error { return tab.window.press(ctx, key, control) })
	}
}

// Upload gives a file or a folder to a file input.
func (tab *Tab) Upload(selector, path string) {
	tab.t.Helper()
	tab.do(func(ctx context.Context) error { return tab.window.upload(ctx, selector, path) })
}

// Resize sets the size of the viewport.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	tab.do(func(ctx context.Context) error { return tab.window.resize(ctx, width, height) })
	tab.Wait(fmt.Sprint("innerWidth === ", width))
}

// Screenshot saves NAME.png in the folder that TEST_SCREENSHOTS names, if it is set.
func (tab *Tab) Screenshot(name string) {
	tab.t.Helper()
	folder := os.Getenv("TEST_SCREENSHOTS")
	if folder == "" {
		return
	}
	tab.do(func(ctx context.Context) error {
		picture, err := tab.window.screenshot(ctx)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644)
	})
}

// Wait returns once a JavaScript expression is truthy.
func (tab *Tab) Wait(expression string) {
	tab.t.Helper()
	for start := time.Now(); !Eval[bool](tab, "Boolean("+expression+")"); time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > patience || len(tab.faults()) > 0 {
			tab.t.Fatalf("never true: %s\nthe page reads:\n%.3000s", expression, Eval[string](tab, "document.body.innerText"))
		}
	}
}

// WaitFor returns once an element matches the CSS selector.
func (tab *Tab) WaitFor(selector string) {
	tab.t.Helper()
	tab.Wait(Query(selector))
}

// WaitText returns once the first match of the selector contains the text.
func (tab *Tab) WaitText(selector, text string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf("%s?.textContent.includes(%s)", Query(selector), Quote(text)))
}

// Text returns the text of the first match of the selector, once there is one.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	tab.WaitFor(selector)
	return Eval[string](tab, Query(selector)+".textContent")
}

// Count returns how many elements match the selector now.
func (tab *Tab) Count(selector string) int {
	tab.t.Helper()
	return Eval[int](tab, "document.querySelectorAll("+Quote(selector)+").length")
}

// Click presses the mouse on the middle of the first match, once it is laid out.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.clickFound(Query(selector))
}

// ClickText is Click for the first match that contains the text.
func (tab *Tab) ClickText(selector, text string) {
	tab.t.Helper()
	tab.clickFound(fmt.Sprintf("[...document.querySelectorAll(%s)].find(e => e.textContent.includes(%s))", Quote(selector), Quote(text)))
}

func (tab *Tab) clickFound(query string) {
	tab.t.Helper()
	// It is found and measured in one go, since the page may draw it anew at any time.
	tab.Wait(`(element => {
		if (!element?.getClientRects().length) return false;
		element.scrollIntoView({block: "nearest", behavior: "instant"});
		const box = element.getBoundingClientRect();
		window.clickAt = [box.x + box.width / 2, box.y + box.height / 2];
		return true;
	})(` + query + ")")
	at := Eval[[2]float64](tab, "window.clickAt")
	tab.do(func(ctx context.Context) error { return tab.window.click(ctx, at[0], at[1]) })
}

// Query returns the JavaScript that finds the first match of a CSS selector.
func Query(selector string) string { return "document.querySelector(" + Quote(selector) + ")" }

// Quote returns text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
