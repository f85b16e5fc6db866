package provenance_test

import (
	"strings"
	"testing"
)

func TestStashedContentGetsItsOriginBack(t *testing.T) {
	tell(t, shop, func(s *story) {
		clean := s.commit()
		s.addTax()
		s.agentEdits("one", "cart.go", "\treturn len", "\tn++\n\treturn len")
		clean()
		s.agentEdits("doc", "cart.go", "package shop", "// Package shop sells.\npackage shop")
		s.personEdits("cart.go", count, tax+"\n"+strings.Replace(count, "\treturn", "\tn++\n\treturn", 1))
		s.expect("cart.go", `
			doc | // Package shop sells.
			-   | package shop
			-   | func Total(items []Item) int {
			-   |     return sum(items)
			-   | }
			tax | func Tax(amount int, region Region) int {
			tax |     rate := region.RateInBasisPoints()
			tax |     return (amount*rate + 5000) / 10000
			tax | }
			-   | func Count(items []Item) int {
			one |     n++
			-   |     return len(items)
			-   | }`)
	})
}

func TestARevertRestoresEarlierAuthors(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		revert := s.commit()
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		s.agentEdits("drop", "cart.go", total+"\n", "")
		s.agentDeletes("rm", "cart.go")
		revert()
		s.expect("cart.go", cartWithTax)
	})
}

func TestEachSideOfAMergeKeepsItsOrigin(t *testing.T) {
	const discount = "func Discount(code string) int {\n\treturn discounts[code]\n}\n"
	tell(t, shop, func(s *story) {
		base := s.commit()
		s.addTax()
		ours := s.commit()
		base()
		s.session = "second"
		s.agentEdits("off", "cart.go", count, discount+"\n"+count)
		theirs := s.commit()
		ours()
		s.session = "first"
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		merged := strings.Replace(s.files["cart.go"], count, discount+"\n"+count, 1)

		theirs()
		s.expect("cart.go", rows("-", "package shop\n"+total)+rows("off", discount)+rows("-", count))
		ours()
		s.expect("cart.go", cartWithTax)
		s.save("cart.go", merged)
		s.expect("cart.go", `
			-   | package shop
			-   | func Total(items []Item) int {
			-   |     return sum(items)
			-   | }
			tax | func Tax(amount int, region Region) int {
			tax |     rate := region.RateInBasisPoints()
			up  |     return (amount*rate + 9999) / 10000
			tax | }
			off | func Discount(code string) int {
			off |     return discounts[code]
			off | }
			-   | func Count(items []Item) int {
			-   |     return len(items)
			-   | }`)
	})
}

func TestAnAgentResolvesAConflict(t *testing.T) {
	tell(t, shop, func(s *story) {
		base := s.commit()
		s.agentEdits("ours", "cart.go", "sum(items)", "sum(items) + fee")
		base()
		s.personEdits("cart.go", "\treturn sum(items)\n", "<<<<<<< HEAD\n\treturn sum(items) + fee\n=======\n\treturn sum(items) - rebate\n>>>>>>> theirs\n")
		s.agentEdits("resolve", "cart.go", "<<<<<<< HEAD\n\treturn sum(items) + fee\n=======\n\treturn sum(items) - rebate\n>>>>>>> theirs\n", "\treturn sum(items) + fee\n")
		s.expectText("cart.go", "+ fee", "ours")
	})
}

func TestDiscardedWorkThatIsWrittenAgain(t *testing.T) {
	tell(t, shop, func(s *story) {
		discard := s.commit()
		s.addTax()
		discard()
		s.agentEdits("again", "cart.go", count, tax+"\n"+count)
		s.expectText("cart.go", tax, "again")
	})
}

func TestOneBranchRenamesWhatAnotherEdits(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		base := s.commit()
		s.agentRenames("mv", "cart.go", "basket.go")
		base()
		s.expect("cart.go", cartWithTax)
		s.agentEdits("up", "cart.go", "+ 5000", "+ 9999")
		s.personRenames("cart.go", "basket.go")
		s.expectText("basket.go", "9999", "up")
		s.expectText("basket.go", "rate :=", "tax")
		s.expectHistory("basket.go", "up", "mv", "tax")
	})
}

func TestTwoSessionsShareAFile(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.session = "second"
		s.agentWrites("rewrite", "cart.go", strings.Replace(s.files["cart.go"], "+ 5000", "+ 9999", 1))
		s.session = "first"
		s.agentEdits("floor", "cart.go", "\treturn (amount", "\trate = max(rate, 0)\n\treturn (amount")
		s.expectText("cart.go", "rate := region\nrate = max(rate, 0)\nreturn (amount", "tax; floor; rewrite")
	})
}

func TestTwoBranchesWriteTheSameLine(t *testing.T) {
	s := newStory(t, wholeFiles, shop)
	base := s.commit()
	s.personEdits("cart.go", "sum(items)", "sum(items) + fee")
	s.agentEdits("size", "cart.go", "func Count(", "func Size(")
	theirs := s.commit()
	base()
	s.agentEdits("fee", "cart.go", "sum(items)", "sum(items) + fee")
	s.expectText("cart.go", "+ fee", "fee")
	theirs()
	s.expectText("cart.go", "+ fee", "-, seen in fee")
	s.expectText("cart.go", "func Size", "size")
}

// The last hunk adds what the recorded versions already have, so it cannot be applied to them.
func TestAFileIsRenamedAfterItsWorkWasDroppedAndWrittenAgain(t *testing.T) {
	s := newStory(t, wholeFiles, shop)
	drop := s.commit()
	s.addTax()
	drop()
	s.detail = numberedHunks
	s.agentEdits("again", "cart.go", count, tax+"\n"+count)
	s.personRenames("cart.go", "basket.go")
	s.expectText("basket.go", "rate :=", "again")
}
