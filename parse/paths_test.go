package parse_test

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestResolvePath(t *testing.T) {
	for _, test := range [][3]string{
		{"/work", "../a.go", "/a.go"},
		{"/work", "/etc/hosts", "/etc/hosts"},
		{"", "a.go", "a.go"},
		{"/work", "file:///my%20dir", "/my dir"},
		{`C:\app`, "src/a.go", `C:\app\src\a.go`},
		{`C:\app`, "file:///D:/b", `D:\b`},
		{`\\host\share`, `x\..\a.go`, `\\host\share\a.go`},
		{"/work", "file://localhost/a", "/a"},
		{"/work", "file://host/share/a", `\\host\share\a`},
		{"/work", "file:///100%", "/100%"},
	} {
		parsetest.Equal(t, test[1], parse.ResolvePath(test[0], test[1]), test[2])
	}
}
