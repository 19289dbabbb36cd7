package query

import (
	"fmt"
	"strings"
	"testing"
)

func parseAs(t *testing.T, text string, how Options) *Query {
	t.Helper()
	q, err := Parse(text, now, how)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestRolesOfWords(t *testing.T) {
	signs := map[Role]string{Required: "+", Optional: "", Piece: "~", Part: "/", Filler: "_"}
	for text, want := range map[string]string{
		`Why didn't the hook fire twice?`:   `hook fire twice _Why _didn't _the`,
		`the session's (old) hook, Hook`:    `session old hook _the`,
		`to be or not`:                      `not _to _be _or`,
		`what is it`:                        `what is _it`,
		`the "exit code" a OR b -x is:erro`: `+exit code +a +b _the`,
		`src/cart.js getUserByID c++`:       `src/cart.js getUserByID c++ /src /cart /js /get /user /id`,
		`再試行 接続が切れた`:                        `再試行 接続が切れた ~接続 ~続が ~が切 ~切れ ~れた`,
		`retry b`:                           `retry _b`,
		`retry b `:                          `retry b`,
		`retry bac`:                         `retry bac`,
		`the fu`:                            `the _fu`,
		`id`:                                `id`,
	} {
		var got []string
		for _, w := range parseAs(t, text, Options{Typing: true}).Words {
			got = append(got, signs[w.Role]+w.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}

func TestALongPasteSaysWhichWordsCount(t *testing.T) {
	var text strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&text, "word%d ", n)
	}
	if q := parseAs(t, text.String(), Options{}); len(q.Words) != MaxWords || len(q.Notes) != 1 || len(q.Lines) != 1 {
		t.Errorf("%d words, %d lines, notes %q", len(q.Words), len(q.Lines), q.Notes)
	}
}

func TestMarksOfFormsAndLines(t *testing.T) {
	for _, c := range [][2]string{
		{`retries`, `[Retry], [retried], [retries], max[Retry], retribution, retro`},
		{`using`, `[use], [used], user, us`},
		{`fire`, `[fired], [fire]wall`},
		{`added`, `[add], [adding], ad, address`},
		{`why the hook`, `why is the [hook] there`},
		// Names, numbers and other languages have no English forms.
		{`getUsers`, `[getUsers] getUser`},
		{`sha256s`, `sha256`},
		{`années`, `[années] année`},
		{`ошибки`, `[ошибки] ошибка`},
		{`no such host found`, "a host, [no such host found], found"},
		{`no such host found`, "a [host], [no] [such] thing"},
		{"the `cart` is empty", "[The `cart` is empty]"},
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(c[1])
		if got := marked(parseAs(t, c[0], Options{}), text); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestWhatCountsAsALine(t *testing.T) {
	for text, want := range map[string]bool{
		`retry the cart`: false, `mutex agent:codex`: false, `"a/b c"`: false, `-flaky`: false, `opt-in, really?`: false,
		`retry the whole cart`: true, `cart.js`: true, `f()`: true, `ERR_RESET`: true, `rm -rf`: true, `--force`: true, `file:/opt/a`: true,
	} {
		if got := len(parseAs(t, text, Options{}).Lines) > 0; got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}
