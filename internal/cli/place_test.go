package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestLinesAsGitNamesThem(t *testing.T) {
	for value, want := range map[string]string{
		"10,20": "10 20", "10-20": "10 20", "10,+5": "10 14", "10": "10 0", "10,": "10 0", ",5": "1 5",
		"0,5": "error", "9,3": "error", "ten": "error", "": "error",
	} {
		line, end, err := parseLines("cart.go", value)
		if got := fmt.Sprint(line, end); (err != nil) != (want == "error") || err == nil && got != want {
			t.Errorf("-L %q gives %s, %v; want %s", value, got, err, want)
		}
	}
}

func TestAPlaceMayNameADefinition(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"Tax", "// Tax is due.\nvar x = Tax(1)\n\nfunc Tax(\n\tn int,\n) int {\n\n\treturn n\n}\n\nfunc TaxFree() {}\n", "4 9"},
		{"Order.Total", "func (c Cart) Total() {}\ntype Order struct{}\nfunc (o *Order) Total() {\n}\n", "3 4"},
		{"Order.total", "class Cart:\n  def total(s):\n    pass\nclass Order:\n  def total(s):\n    pass\n\nx = 1\n", "5 6"},
		{"total", "class Cart {\n  int all() {\n    return total(\n      1);\n  }\n  public int total(int n)\n  {\n    n++;\n  }\n}\n", "6 9"},
		{"total", "class Cart {\n  async total(n: number): Promise<number> {\n    n++\n  }\n}\n", "2 4"},
		{"total", "export const total = (n) => {\n  n++\n};\nother();\n", "1 3"},
		{"Cart::total", "int Cart::total() {\r\n  return 1;\r\n}\r\n", "1 3"},
		{"total", "pub(crate) fn total<T>() {\n}\n", "1 2"},
		{"total()", "def total\n  1\nend\nputs total\n", "1 3"},
		{"total", "x = total(1);\n", "error"},
	} {
		path := filepath.Join(t.TempDir(), "source")
		if err := os.WriteFile(path, []byte(c.source), 0o600); err != nil {
			t.Fatal(err)
		}
		_, line, end, err := parsePlace(path + ":" + c.name)
		if got := fmt.Sprint(line, end); (err != nil) != (c.want == "error") || err == nil && got != c.want {
			t.Errorf("%s in %q is %s, %v; want %s", c.name, c.source, got, err, c.want)
		}
	}
}
