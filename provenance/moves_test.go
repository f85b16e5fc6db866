package provenance_test

import (
	"strings"
	"testing"
)

var twoFiles = map[string]string{"cart.go": cart, "money.go": "package shop\n\ntype Cents int\n"}

func TestABlockMovesWithinAFile(t *testing.T) {
	cut := func(s *story) { s.agentEdits("cut", "cart.go", tax+"\n"+count, count) }
	paste := func(s *story) { s.agentEdits("paste", "cart.go", total, tax+"\n"+total) }
	moved := "package shop\n\n" + tax + "\n" + total + "\n" + count
	for name, test := range map[string]struct {
		move func(*story)
		want string
	}{
		"cut first":    {func(s *story) { cut(s); paste(s) }, "tax, cut by cut, moved by paste"},
		"paste first":  {func(s *story) { paste(s); cut(s) }, "tax, cut by cut, moved by paste"},
		"a turn apart": {func(s *story) { cut(s); s.newTurn(); paste(s) }, "tax, cut by cut, moved by paste"},
		"by a person":  {func(s *story) { s.save("cart.go", moved) }, "tax"},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, shop, func(s *story) {
				s.addTax()
				test.move(s)
				s.expect("cart.go", rows("-", "package shop\n")+rows("tax", tax)+rows("-", total+count))
				s.expectText("cart.go", "rate :=", test.want)
			})
		})
	}
}

func TestOneEditSwapsTwoLikeFunctions(t *testing.T) {
	body := func(name string) string {
		return "func " + name + "() error {\n\terr := " + name + "Inner()\n\tif err != nil {\n\t\tlog(err)\n\t\treturn err\n\t}\n\treturn nil\n}\n"
	}
	tell(t, nil, func(s *story) {
		s.agentWrites("load", "io.go", body("load"))
		s.agentWrites("save", "io.go", body("load")+"\n"+body("save"))
		s.newTurn()
		s.agentWrites("swap", "io.go", body("save")+"\n"+body("load"))
		s.expect("io.go", rows("save", body("save"))+rows("load", body("load")))
	})
}

func TestABlockMovesToAnotherFile(t *testing.T) {
	cut := func(s *story) { s.agentEdits("cut", "cart.go", tax+"\n", "") }
	paste := func(s *story) { s.agentEdits("paste", "money.go", "int\n", "int\n\n"+tax) }
	personCuts := func(s *story) { s.personEdits("cart.go", tax+"\n", "") }
	personPastes := func(s *story) { s.personEdits("money.go", "int\n", "int\n\n"+tax) }
	for name, test := range map[string]struct {
		halves [2]func(*story)
		want   string
	}{
		"cut first":          {[...]func(*story){cut, paste}, "tax, cut by cut, moved by paste"},
		"paste first":        {[...]func(*story){paste, cut}, "tax, cut by cut, moved by paste"},
		"by a person":        {[...]func(*story){personCuts, personPastes}, "tax"},
		"pasted by a person": {[...]func(*story){cut, personPastes}, "tax"},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, twoFiles, func(s *story) {
				s.addTax()
				test.halves[0](s)
				test.halves[1](s)
				s.expect("money.go", rows("-", "package shop\ntype Cents int\n")+rows("tax", tax))
				s.expectText("money.go", "rate :=", test.want)
			})
		})
	}
}

func TestMovingAPersonsCodeDoesNotMakeItTheAgents(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.agentWrites("new", "count.go", "package shop\n\n// Count is cheap.\n"+count)
		s.agentEdits("cut", "cart.go", "\n"+count, "")
		s.expect("count.go", `
			new | package shop
			new | // Count is cheap.
			-   | func Count(items []Item) int {
			-   |     return len(items)
			-   | }`)
		s.expectText("count.go", "return len", "-, seen in new, cut by cut, moved by new")
	})
}

func TestABlockChangesAsItMovesTwice(t *testing.T) {
	tell(t, twoFiles, func(s *story) {
		s.addTax()
		s.agentEdits("cut", "cart.go", tax+"\n", "")
		s.agentEdits("paste", "money.go", "int\n", "int\n\n"+strings.Replace(tax, "rate := region.", "rate := region.Sales", 1))
		s.newTurn()
		_, block, _ := strings.Cut(s.files["money.go"], "int\n\n")
		s.personEdits("money.go", block, "")
		s.save("tax.go", "package shop\n\n"+block)
		s.expect("tax.go", `
			-     | package shop
			tax   | func Tax(amount int, region Region) int {
			paste |     rate := region.SalesRateInBasisPoints()
			tax   |     return (amount*rate + 5000) / 10000
			tax   | }`)
	})
}

func TestACopyIsNotAMove(t *testing.T) {
	tell(t, twoFiles, func(s *story) {
		s.addTax()
		s.agentEdits("copy", "money.go", "int\n", "int\n\n"+tax)
		s.save("backup.go", s.files["cart.go"])
		s.expectText("money.go", "rate :=", "copy")
		s.expectText("backup.go", "rate :=", "-")
		s.expectHistory("backup.go")
		s.newTurn()
		s.agentEdits("undo", "money.go", "\n"+tax, "")
		s.expect("cart.go", cartWithTax)
	})
}

func TestStockLinesAreNotAMove(t *testing.T) {
	const check = "\tif err != nil {\n\t\treturn err\n\t}\n"
	tell(t, map[string]string{"a.go": "func a() error {\n\terr := first()\n" + check + "\treturn second()\n}\n", "b.go": "func b() error {\n\terr := third()\n\treturn fourth()\n}\n"}, func(s *story) {
		s.agentEdits("drop", "a.go", check, "")
		s.agentEdits("add", "b.go", "\treturn", check+"\treturn")
		s.expectText("b.go", check, "add")
	})
}

func TestOneCopyReplacesTwo(t *testing.T) {
	tell(t, map[string]string{"cart.go": cart, "bill.go": "package shop\n\n" + tax + "\nvar bills []Bill\n"}, func(s *story) {
		s.addTax()
		s.agentWrites("share", "tax.go", "package shop\n\nimport \"example.com/regions/and/their/rates\"\n\n// Tax is shared by carts and by bills, which each had a copy of their own.\n// It rounds once, on the total, to the nearest cent, as the law of most regions demands.\n"+tax)
		s.agentEdits("cut", "cart.go", tax+"\n", "")
		s.agentEdits("cut2", "bill.go", tax+"\n", "")
		if got := label(s.origins("tax.go")[7]); got != "?" {
			s.Errorf("a block with two sources is credited to %s", got)
		}
	})
}

func TestHistoryFollowsRenames(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.agentRenames("mv", "cart.go", "basket.go")
		s.agentEdits("up", "basket.go", "+ 5000", "+ 9999")
		s.personRenames("basket.go", "pkg/trolley.go")
		s.personEdits("pkg/trolley.go", "package shop", "package pkg")
		s.agentEdits("size", "pkg/trolley.go", "func Count(", "func Size(")
		s.personRenames("pkg/trolley.go", "order.go")
		s.expect("order.go", `
			-    | package pkg
			-    | func Total(items []Item) int {
			-    |     return sum(items)
			-    | }
			tax  | func Tax(amount int, region Region) int {
			tax  |     rate := region.RateInBasisPoints()
			up   |     return (amount*rate + 9999) / 10000
			tax  | }
			size | func Size(items []Item) int {
			-    |     return len(items)
			-    | }`)
		s.expectHistory("order.go", "size", "up", "mv", "tax")
	})
}

func TestARenameThereAndBack(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.personRenames("cart.go", "basket.go")
		s.agentEdits("up", "basket.go", "+ 5000", "+ 9999")
		s.personRenames("basket.go", "cart.go")
		s.expectText("cart.go", "9999", "up")
		s.expectText("cart.go", "rate :=", "tax")
		s.expectHistory("cart.go", "up", "tax")
	})
}

func TestARenameByWritingAndDeleting(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		s.agentWrites("write", "basket.go", strings.Replace(s.files["cart.go"], "Count", "Size", 1))
		s.agentDeletes("rm", "cart.go")
		s.expectText("basket.go", "rate :=", "tax")
		s.expectText("basket.go", "package shop", "-, seen in write")
		s.expectText("basket.go", "func Size", "write")
		s.expectHistory("basket.go", "write", "tax")
	})
}

func TestANamesakeIsAnotherFile(t *testing.T) {
	t.Run("that was there before", func(t *testing.T) {
		tell(t, map[string]string{"cart.go": cart, "old/cart.go": strings.Replace(cart, count, tax+"\n"+count, 1)}, func(s *story) {
			s.addTax()
			delete(s.files, "cart.go")
			s.expectText("old/cart.go", "rate :=", "-")
			s.expectHistory("old/cart.go")
		})
	})
	t.Run("that takes the place of a renamed one", func(t *testing.T) {
		tell(t, nil, func(s *story) {
			s.agentWrites("new", "cart.go", cart)
			s.agentRenames("mv", "cart.go", "basket.go")
			s.save("cart.go", "package shop\n\ntype Cart struct {\n\tOwner string\n}\n")
			s.expect("cart.go", rows("-", s.files["cart.go"]))
			s.expect("basket.go", rows("new", cart))
			s.expectHistory("cart.go", "mv")
		})
	})
	t.Run("that takes the place of one that a person renamed", func(t *testing.T) {
		tell(t, nil, func(s *story) {
			s.agentWrites("new", "cart.go", cart)
			s.personRenames("cart.go", "basket.go")
			s.agentWrites("other", "cart.go", "package shop\n\ntype Cart struct {\n\tOwner string\n}\n")
			s.expect("cart.go", rows("other", s.files["cart.go"]))
			s.expect("basket.go", rows("new", cart))
			s.expectHistory("basket.go", "new")
		})
	})
}

func TestTwoFilesTradeNames(t *testing.T) {
	tell(t, nil, func(s *story) {
		s.agentWrites("total", "a.go", total)
		s.agentWrites("tax", "b.go", tax)
		s.personRenames("a.go", "tmp")
		s.personRenames("b.go", "a.go")
		s.personRenames("tmp", "b.go")
		s.expect("a.go", rows("tax", tax))
		s.expect("b.go", rows("total", total))
	})
}

func TestSharedImportsAreNotAMove(t *testing.T) {
	const imports = "\t\"example.com/shop/internal/money\"\n\t\"example.com/shop/internal/regions\"\n"
	tell(t, map[string]string{"a.go": "import (\n)\n" + total, "b.go": "import (\n)\n" + count}, func(s *story) {
		s.agentEdits("add", "a.go", "(\n", "(\n"+imports)
		s.personEdits("a.go", imports, "")
		s.personEdits("b.go", "(\n", "(\n"+imports)
		s.expectText("b.go", imports, "-")
	})
}

func TestOneSessionCutsAndAnotherPastes(t *testing.T) {
	cut := func(s *story) { s.session = "cutter"; s.agentEdits("cut", "cart.go", tax+"\n"+count, count) }
	pasteInto := func(path, after string) func(*story) {
		return func(s *story) { s.session = "paster"; s.agentEdits("paste", path, after, after+"\n"+tax) }
	}
	elsewhere, below := pasteInto("money.go", "Cents int\n"), pasteInto("cart.go", count)
	for name, test := range map[string]struct {
		halves     [2]func(*story)
		path, want string
	}{
		"cut first":                  {[...]func(*story){cut, elsewhere}, "money.go", "tax, cut by cut, moved by paste"},
		"paste first":                {[...]func(*story){elsewhere, cut}, "money.go", "tax, cut by cut, moved by paste"},
		"within the file":            {[...]func(*story){cut, below}, "cart.go", "tax, cut by cut, moved by paste"},
		"written again in its place": {[...]func(*story){cut, pasteInto("cart.go", total)}, "cart.go", "paste"},
	} {
		t.Run(name, func(t *testing.T) {
			tell(t, twoFiles, func(s *story) {
				s.addTax()
				for _, half := range test.halves {
					half(s)
					s.newTurn()
				}
				s.expectText(test.path, "rate :=", test.want)
			})
		})
	}
}

func TestAFileLeavesTheProjectAndComesBack(t *testing.T) {
	tell(t, shop, func(s *story) {
		s.addTax()
		text := s.files["cart.go"]
		s.agentDeletes("out", "cart.go")
		s.save("../cart.go", text)
		s.newTurn()
		s.agentDeletes("in", "../cart.go")
		s.agentWrites("in", "cart.go", text)
		s.expect("cart.go", cartWithTax)
		s.expectHistory("cart.go", "in", "out", "tax")
	})
}

func TestDeletingABackupChangesNoAuthor(t *testing.T) {
	for _, session := range []string{"first", "another"} {
		tell(t, shop, func(s *story) {
			s.addTax()
			s.save("cart.go.orig", s.files["cart.go"])
			s.session = session
			s.agentDeletes("tidy", "cart.go.orig")
			s.expect("cart.go", cartWithTax)
		})
	}
}
