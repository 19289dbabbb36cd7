package transcript

import (
	"testing"

	"turnlog/parse"
)

func TestRelativePath(t *testing.T) {
	for _, c := range [][3]string{
		{"/src/shop/cart.js", "/src/shop/", "cart.js"},
		{"/src/shopping/cart.js", "/src/shop", "/src/shopping/cart.js"},
		{"/src/shop", "/src/shop", "/src/shop"},
		{"/etc/hosts", "", "/etc/hosts"},
		{`C:\shop\web\cart.js`, `C:\shop`, `web\cart.js`},
	} {
		if got := relativePath(c[0], c[1]); got != c[2] {
			t.Errorf("%s in %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestASummaryLineHasNoHeadingMarks(t *testing.T) {
	item := parse.Item{Type: parse.Meta, Name: "compaction", Content: "## Goal\nFix #12 in __init__.py\n\n### Next\nTests"}
	if got, want := summaryLine(&item), "Goal Fix #12 in __init__.py Next Tests"; got != want {
		t.Errorf("the line is %q, want %q", got, want)
	}
}
