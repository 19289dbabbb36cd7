package markup

import (
	"strings"
	"testing"
)

func TestTerminalStyles(t *testing.T) {
	for codes, want := range map[string]string{
		"31": "t1", "92": "t2", "90": "t7", "01;34": "t4 tb", "2": "t7", "3;4;9": "ti tu ts", "30;41": "g1", "104": "g4",
		"7;32": "g2", "7": "g7", "31;1;22": "t1", "31;42;39": "g2", "1;;33": "t3", "4;4:0;36": "t6",
		"38;5;196": "t1", "38;5;12": "t4", "38;5;244": "t7", "48;5;22;1": "g2 tb", "58;5;1;35": "t5",
		"38;2;255;200;0": "t3", "38;2;10;180;190": "t6", "38:2::200:0:200": "t5", "38:2:0:0:255;1": "t4 tb", "38:5:2": "t2",
		"37": "", "97;40": "", "38;2;250;250;250": "", "38;5": "", "31;0": "", "38;5;99999999999999999999": "",
	} {
		html := "a"
		if want != "" {
			html = `<span class="` + want + `">a</span>`
		}
		if got := Terminal("\x1b[" + codes + "ma\x1b[mb"); got != `<pre class="terminal">`+html+"b</pre>" {
			t.Errorf("%s gives %q, want the classes %q", codes, got, want)
		}
	}
}

func TestTerminalColourOutlastsItsLine(t *testing.T) {
	want := `<pre class="terminal"><span class="t1">&lt;a&gt;` + "\nb\n" + `</span><span class="t2">c</span><span class="t1">d</span></pre>`
	if got := Terminal("\x1b[31m<a>\nb\nxd\r\x1b[32mc"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTerminalText(t *testing.T) {
	long := strings.Repeat("é", maxColumns+10)
	for _, c := range [][2]string{
		{"\n\ta\r\nb\r\r\nc\r", "\n\ta\nb\nc"},
		{" 10%\r 50%\r100%\ndone", "100%\ndone"},
		{"loading\r\x1b[Kok", "ok"},
		{"loading\x1b[2K\x1b[1Gok", "ok"},
		{"日本語\rx", "x本語"},
		{"\bN\bN_\bo", "No"},
		{"a\x1b[3Cb\x1b[2Dc", "a  cb"},
		{"a\x1b[999999999Cb", "a" + strings.Repeat(" ", maxPadding-1) + "b"},
		{"one\n\x1b[2J\x1b[Htwo\x1b[1A\rthree", "one\ntwo\nthree"},
		{"\x1b[?25l\x1b[>4;1m\x1b(B\x1b=a\a\x7f\u009b", "a"},
		{"\x1b]0;“title”\aa\x1b]8;;https://e.test\x1b\\b\x1b]8;;\x1b\\", "ab"},
		{"\x1b]1337;File=inline=1:AAAA\a\x1bPq#0\x1b\\a", "a"},
		{"a\x1b]never ended\nb", "anever ended\nb"},
		{"a\x1b[31\nb\x1b\nc\x1b[é", "a\nb\ncé"},
		{"a.go\x00b.go\x00", "a.go\nb.go\n"},
		{"a\xffb", "a\uFFFDb"},
		{"\x1b[1m" + long, long},
	} {
		if got := StripANSI(c[0]); got != c[1] {
			t.Errorf("StripANSI(%.80q) = %.80q, want %.80q", c[0], got, c[1])
		}
		if got := query(t, Terminal(c[0])).Text(); got != c[1] {
			t.Errorf("Terminal(%.80q) shows %.80q, want %.80q", c[0], got, c[1])
		}
	}
}

func TestDiff(t *testing.T) {
	got := Diff("@@ -1 +1 @@\n a\r\n\n--<b>\n+++c\n\\ No newline at end of file")
	want := `<pre class="diff"><span class="hunk">@@ -1 +1 @@` + "\n</span><span> a\n</span><span>\n</span>" +
		`<span class="removed">--&lt;b&gt;` + "\n" + `</span><span class="added">+++c` + "\n" +
		`</span><span class="hunk">\ No newline at end of file</span></pre>`
	if got != want {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

func BenchmarkTerminal(b *testing.B) {
	for name, line := range map[string]string{
		"plain":    "ok   example.org/shop/cart 0.012s coverage: 81.5% of statements\n",
		"coloured": "\x1b[1;32mok\x1b[0m   example.org/shop/cart \x1b[2m0.012s\x1b[0m coverage: 81.5% of statements\n",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(line, 1500)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Terminal(text)
			}
		})
	}
}
