package manual

import "github.com/mindlog/mindlog/internal/testbox"

const cartFile = `package shop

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
	return (cents*region.BasisPoints + 5000) / 10000
}
`

const refundFile = `package shop

// Refund is what goes back to the customer, as a negative amount.
func Refund(item Item, region Region) int {
	return -item.Cents + Tax(-item.Cents, region)
}
`

const (
	rounding = "\treturn (cents*"
	mirrored = "\tif cents < 0 {\n\t\treturn -Tax(-cents, region)\n\t}\n"

	passing = "ok  \texample.com/shop\t0.003s\n"
	failing = "--- FAIL: TestRefundMatchesSale (0.00s)\n    refund_test.go:14: refund is 2163 cents, but the sale was 2164\nFAIL\nFAIL\texample.com/shop\t0.004s\n"
)

// newShop makes the project that the manual speaks of. Its first session is from before
// mindlog was installed, so only an import finds it.
func newShop(box *testbox.Box) (dir string) {
	dir = box.Folder("shop", map[string]string{"cart.go": cartFile})
	box.Sh(dir, "git init -q && git add -A && git commit -qm 'Start the shop'")

	s := box.PastSession(dir)
	s.Prompt("Add sales tax to the cart. Invoices must match the accountant's to the cent.")
	s.Think("Floats drift, and rounding each item can be a cent off the invoice. Keep the rate in basis points and round half up, once, on the total.")
	s.Write("tax.go", taxFile)
	s.Edit("cart.go", "\treturn sum\n", "\treturn sum + Tax(sum, region)\n")
	runTests(s, passing)
	s.Bash("git add -A && git commit -m 'Add sales tax'")
	s.Stop("Tax is in, and the tests pass.")
	return dir
}

// workOn records two more sessions: one fixes a failure, and the next undoes that fix.
func workOn(box *testbox.Box, dir string) {
	s := box.Session(dir)
	s.Prompt("Let customers return an item and get their money back.")
	s.Write("refund.go", refundFile)
	runTests(s, failing)
	s.Say("The refund is a cent short because Go's division truncates toward zero, so a negative amount rounds the wrong way.")
	s.Edit("tax.go", rounding, mirrored+rounding)
	runTests(s, passing)
	s.Bash("git add -A && git commit -m 'Add refunds'")
	s.Stop("Refunds work, and match the sale to the cent.")

	s = box.Session(dir)
	s.Prompt("Add discount codes, and tidy up the tax code.")
	s.Bash("git switch -qc discounts")
	s.Say("Total needs the code as an argument, because a discount comes off before tax.")
	s.Edit("cart.go", "region Region) int {", "region Region, code Code) int {")
	s.Edit("cart.go", "\treturn sum + ", "\tsum -= sum * code.Percent / 100\n\treturn sum + ")
	s.Edit("tax.go", mirrored, "")
	runTests(s, failing)
	s.Stop("Discount codes are in. One refund test fails.")
}

// runTests records a run without making it, which would build Go's library in every box.
func runTests(s *testbox.Session, output string) {
	input := testbox.Object{"command": "go test ./..."}
	call := s.Begin("Bash", input)
	if output == failing {
		s.Finish(call, "Bash", input, nil, "Exit code 1\n"+output, true)
		return
	}
	s.Finish(call, "Bash", input, testbox.Object{"stdout": output, "stderr": ""}, output, false)
}
