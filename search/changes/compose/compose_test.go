package compose

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
)

func composed(edits ...Edit) (*File, error) {
	var f File
	for _, edit := range edits {
		if err := f.Apply(edit); err != nil {
			return nil, err
		}
	}
	return &f, nil
}

func text(lines []string) string { return strings.Join(append(slices.Clone(lines), ""), "\n") }

func create(content string) Edit {
	return Edit{Op: parse.OpCreate, Diff: parse.NewFile("", content).Diff}
}

func replace(before, after string) Edit {
	return Edit{Diff: parse.EditFromFragments("", before, after).Diff, Fragment: true}
}

const (
	total    = "const total = sumOfPrices(cart.items, cart.currency);"
	discount = "const discount = lookUpCoupon(cart.coupon).percent;"
	shipping = "const shipping = shippingFor(cart.address);"
)

func TestComposing(t *testing.T) {
	addsDiscount := Edit{Diff: "@@ -10,2 +10,3 @@\n " + total + "\n+" + discount + "\n " + shipping + "\n"}
	for name, test := range map[string]struct {
		edits   []Edit
		want    string
		shifted bool
		err     error
	}{
		"a line changed twice": {edits: []Edit{{Diff: "@@ -5,2 +5,2 @@\n a\n-b\n+c\n"}, {Diff: "@@ -6,2 +6,2 @@\n-c\n+d\n e\n"}}, want: "@@ -5,3 +5,3 @@\n a\n-b\n+d\n e\n"},
		"changed back":         {edits: []Edit{{Diff: "@@ -5 +5 @@\n-b\n+c\n"}, {Diff: "@@ -5 +5 @@\n-c\n+b\n"}}},
		"a later edit above": {
			edits: []Edit{{Diff: "@@ -50 +50 @@\n-y\n+z\n"}, {Diff: "@@ -1 +1,2 @@\n a\n+b\n"}},
			want:  "@@ -1,1 +1,2 @@\n a\n+b\n@@ -50,1 +51,1 @@\n-y\n+z\n",
		},
		"part of a line":  {edits: []Edit{create("let a = one(b);\n"), replace("one", "two")}, want: "@@ -0,0 +1,1 @@\n+let a = two(b);\n"},
		"written anew":    {edits: []Edit{create("a\n"), create("b\n")}, want: "@@ -0,0 +1,1 @@\n+b\n"},
		"renamed":         {edits: []Edit{{Op: parse.OpRename}, replace("a", "b")}, want: "@@\n-a\n+b\n"},
		"deleted at last": {edits: []Edit{{Diff: "@@ -1 +1 @@\n-a\n+b\n"}, {Op: parse.OpDelete, Diff: "@@ -1,2 +0,0 @@\n-b\n-c\n"}}, want: "@@ -1,2 +0,0 @@\n-a\n-c\n"},
		"deleted and made again": {
			edits: []Edit{{Op: parse.OpDelete, Diff: "@@ -1,2 +0,0 @@\n-a\n-b\n"}, create("a\nc\n")}, want: "@@ -1,2 +1,2 @@\n a\n-b\n+c\n",
		},
		"tabs shown as spaces": {edits: []Edit{create("\ta\r\n\tb\r\n"), {Diff: "@@ -1,2 +1,2 @@\n   a\n-  b\n+  c\n"}}, want: "@@ -0,0 +1,2 @@\n+  a\n+  c\n"},
		"moved by something else": {
			edits: []Edit{addsDiscount, {Diff: "@@ -15,3 +15,3 @@\n " + total + "\n-" + discount + "\n+none\n " + shipping + "\n"}},
			want:  "@@\n " + total + "\n+none\n " + shipping + "\n", shifted: true,
		},
		"the same text elsewhere": {
			edits: []Edit{addsDiscount, {Diff: "@@ -200,1 +200,1 @@\n-" + discount + "\n+none\n"}},
			want:  addsDiscount.Diff + "@@ -199,1 +200,1 @@\n-" + discount + "\n+none\n",
		},

		"changed by something else":    {edits: []Edit{addsDiscount, {Diff: "@@ -10,2 +10,2 @@\n " + total + "\n-by hand\n+none\n"}}, err: ErrConflict},
		"not in a new file":            {edits: []Edit{create("a\n"), replace("b", "c")}, err: ErrConflict},
		"reverted and made again":      {edits: []Edit{replace(total, total+"\n"+discount), replace(total, total+"\n"+discount)}, err: ErrConflict},
		"reverted and made otherwise":  {edits: []Edit{replace(total+"\n"+shipping, total+"\nnone"), replace(total+"\n"+shipping, total+"\nfree")}, err: ErrConflict},
		"all of a line seen in part":   {edits: []Edit{replace("sum(cart)", "sumOfPrices(cart.items"), replace(total, "none")}, err: ErrConflict},
		"twice in the file":            {edits: []Edit{create("a\nb\na\n"), replace("a", "c")}, err: ErrAmbiguous},
		"written over unknown lines":   {edits: []Edit{addsDiscount, {Diff: "@@\n+a\n", Overwrites: true}}, err: ErrUnseen},
		"created over unknown lines":   {edits: []Edit{addsDiscount, create("a\n")}, err: ErrUnseen},
		"deleted with unknown content": {edits: []Edit{addsDiscount, {Op: parse.OpDelete}}, err: ErrUnseen},
	} {
		if f, err := composed(test.edits...); err != test.err {
			t.Errorf("%s: got error %v, want %v", name, err, test.err)
		} else if err == nil && (f.Diff() != test.want || f.Shifted() != test.shifted) {
			t.Errorf("%s: shifted %v\n%swant\n%s", name, f.Shifted(), f.Diff(), test.want)
		}
	}
}

// history returns the versions of a file, a third of whose lines are alike.
func history(random *rand.Rand) (versions [][]string) {
	some := func(n int) (lines []string) {
		for range n {
			lines = append(lines, []string{"}", fmt.Sprint("call(argument", random.Int(), ")"), fmt.Sprint("let value = ", random.Int())}[random.IntN(3)])
		}
		return lines
	}
	versions = [][]string{some(20 + random.IntN(80))}
	for len(versions) < 9 {
		last := versions[len(versions)-1]
		lines := slices.Clone(last)
		for range 1 + random.IntN(2) {
			at := random.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(len(lines), at+random.IntN(4)), some(random.IntN(5))...)
		}
		if random.IntN(8) == 0 {
			lines = versions[random.IntN(len(versions))]
		}
		if !slices.Equal(lines, last) {
			versions = append(versions, lines)
		}
	}
	return versions
}

var header = regexp.MustCompile(`(?m)^@@.*$`)

func TestTheNetChangeTakesTheFirstVersionToTheLast(t *testing.T) {
	const rounds = 400
	random, refused, inexact := rand.New(rand.NewPCG(1, 1)), 0, 0
	for round := range rounds {
		versions := history(random)
		var numbered, bare []Edit
		for i := 1; i < len(versions); i++ {
			diff := parse.EditFromContents("", text(versions[i-1]), text(versions[i])).Diff
			numbered, bare = append(numbered, Edit{Diff: diff}), append(bare, Edit{Diff: header.ReplaceAllString(diff, "@@")})
		}
		first, last := versions[0], versions[len(versions)-1]
		f, err := composed(numbered...)
		if err != nil || f.Shifted() {
			t.Fatalf("round %d: %v, or shifted", round, err)
		}
		lines := slices.Clone(first)
		for _, h := range readHunks(f.Diff()) {
			old := h.side(removed)
			if !slices.Equal(lines[h.start-1:][:len(old)], old) {
				t.Fatalf("round %d: the hunk at %d does not fit\n%s", round, h.start, f.Diff())
			}
			lines = slices.Replace(lines, h.start-1, h.start-1+len(old), h.side(added)...)
		}
		if !slices.Equal(lines, last) {
			t.Fatalf("round %d: it leads to another text\n%s", round, f.Diff())
		}
		if f, err = composed(bare...); err != nil {
			refused++
		} else if slices.ContainsFunc(readHunks(f.Diff()), func(h hunk) bool {
			return !strings.Contains(text(first), text(h.side(removed))) || !strings.Contains(text(last), text(h.side(added)))
		}) {
			inexact++
		}
	}
	if t.Logf("without line numbers, %d of %d are refused and %d are inexact", refused, rounds, inexact); refused > rounds/10 || inexact > rounds/20 {
		t.Fail()
	}
}

func TestAnyDiffsAreComposedOrRefused(t *testing.T) {
	pieces := []string{"@@\n", "@@ -1,2 +1,2 @@\n", "@@ -3 +3 @@\n", "@@ -0,0 +0,0 @@\n", "@@ -9 +-4 @@\n", " a\n", "-a\n", "+a\n", " " + total + "\n", "-" + total + "\n", "+" + total + "\n", "+\n", "-\n", "\n", "x"}
	random := rand.New(rand.NewPCG(2, 2))
	for range 30_000 {
		edits := make([]Edit, 2+random.IntN(4))
		for i := range edits {
			edits[i] = Edit{Op: []parse.EditOp{parse.OpCreate, parse.OpDelete, ""}[min(2, random.IntN(12))], Fragment: random.IntN(3) == 0}
			for range 1 + random.IntN(6) {
				edits[i].Diff += pieces[random.IntN(len(pieces))]
			}
		}
		if f, err := composed(edits...); err == nil && f.Diff() != "" && !strings.HasPrefix(f.Diff(), "@@") {
			t.Fatalf("%+v gives %q", edits, f.Diff())
		}
	}
}

func BenchmarkAThousandEditsOfALargeFile(b *testing.B) {
	var lines []string
	for i := range 7000 {
		lines = append(lines, fmt.Sprint("let value = compute(", i, ");"))
	}
	edits := []Edit{create(text(lines))}
	for i := range 1000 {
		edits = append(edits, replace(text(lines[7*i:][:3]), text([]string{lines[7*i], "none", lines[7*i+2]})))
	}
	for b.Loop() {
		if f, err := composed(edits...); err != nil || strings.Count(f.Diff(), "+none") != 1000 {
			b.Fatal(err)
		}
	}
}
