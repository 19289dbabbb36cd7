package views

import "testing"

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
