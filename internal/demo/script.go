package demo

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/render"
)

const cartFile = `package shop

// Item is one thing in a cart.
type Item struct {
	Name  string
	Cents int
}

// Total is what the customer pays, in cents.
func Total(items []Item, region Region) int {
	sum := 0
	for _, item := range items {
		sum += item.Cents
	}
	return sum
}
`

const taxFile = `package shop

// Tax is the sales tax on an amount, in cents.
func Tax(cents int, region Region) int {
	return cents * region.BasisPoints / 10000
}
`

const roundingRun = `--- FAIL: TestTaxRoundsHalfUp (0.00s)
    tax_test.go:12: Tax(1999) = 159, want 160
FAIL
FAIL	example.com/shop	0.003s
`

const failingRun = `--- FAIL: TestDiscountBeforeTax (0.00s)
    cart_test.go:31: Total = 1972, want 1944
FAIL
FAIL	example.com/shop	0.004s
`

func (s session) addTax() {
	s.writeFile("cart.go", cartFile)
	s.commit("Start the shop")
	s.event("heard", "Add sales tax to the cart. Invoices must match the accountant's to the cent.")
	s.event("thought", "Floats drift, and rounding each item can be a cent off the invoice. Keep the rate in basis points and round half up, once, on the total.")
	s.event("said", "I'll add a Tax function that rounds once, in integers.")
	s.edit("Write", "tax.go", "", taxFile)
	s.edit("Edit", "cart.go", "\treturn sum\n", "\t// Tax is rounded once, on the total.\n\ttax := Tax(sum, region)\n\treturn sum + tax\n")
	s.shell("go test ./...", roundingRun)
	s.event("said", "Integer division truncates, so half the divisor must be added first.")
	s.edit("Edit", "tax.go", "cents * region.BasisPoints /", "(cents*region.BasisPoints + 5000) /")
	s.shell("go test ./...", "ok  \texample.com/shop\t0.003s\n")
	s.event("stop", "Tax is in, and the tests pass.")
}

func (s session) addDiscounts() {
	s.event("heard", "Add discount codes.")
	s.event("thought", "A code takes a percentage off, so Total needs it as an argument.")
	s.edit("Edit", "cart.go", "region Region) int {", "region Region, code Code) int {")
	s.edit("Edit", "cart.go", "\treturn sum + tax\n", "\tdiscount := sum * code.Percent / 100\n\treturn sum + tax - discount\n")
	s.shell("go test ./... | tail -20", failingRun)
}

// tidyTax undoes the fix of the rounding, and returns the hook's reply.
func (s session) tidyTax() map[string]string {
	s.event("heard", "Tidy up the tax code.")
	s.event("said", "The 5000 looks like a leftover, so I'll drop it.")
	return s.edit("Edit", "tax.go", "(cents*region.BasisPoints + 5000) /", "cents * region.BasisPoints /")
}

// session plays one conversation through "mindlog hook generic".
type session struct {
	*tour
	id string
}

func (t *tour) session(id string) session { return session{t, id} }

// hook delivers one event, and returns the hook's reply.
func (s session) hook(event object) (reply map[string]string) {
	event["session_id"] = s.id
	payload, err := render.JSON(event)
	s.err = errors.Join(s.err, err)
	if output := s.run(os.Executable, string(payload), "hook", "generic"); output != "" {
		s.err = errors.Join(s.err, json.Unmarshal([]byte(output), &reply))
	}
	return reply
}

func (s session) event(kind, text string) map[string]string {
	return s.hook(object{"kind": kind, "text": text})
}

func (s session) shell(command, output string) map[string]string {
	return s.hook(object{"kind": "did", "tool": "Bash", "command": command, "output": output})
}

func (s session) writeFile(name, content string) {
	s.err = errors.Join(s.err, os.WriteFile(filepath.Join(s.project, name), []byte(content), 0o644))
}

func (s session) edit(tool, name, old, replacement string) map[string]string {
	before, _ := os.ReadFile(filepath.Join(s.project, name)) // a new file was empty
	after := strings.Replace(string(before), old, replacement, 1)
	s.writeFile(name, after)
	return s.hook(object{"kind": "did", "tool": tool, "edits": []object{{"path": name, "before": string(before), "after": after}}})
}
