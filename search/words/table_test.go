package words

import (
	"math/rand/v2"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	d, text := rand.New(rand.NewPCG(1, 1)), make([]byte, 4000)
	for i := range text {
		text[i] = "ab\x00"[d.IntN(3)]
	}
	var table Table
	want := map[string]int{}
	for range 50_000 {
		start := d.IntN(len(text))
		end := min(len(text), start+1+d.IntN(12))
		term, add := text[start:end:max(end, len(text)*d.IntN(2))], d.IntN(4) > 0
		wanted, wasKnown := want[string(term)]
		if !wasKnown && add {
			wanted, want[string(term)] = len(want), len(want)
		} else if !wasKnown {
			wanted = -1
		}
		if number, known := table.Number(term, add); number != wanted || known != wasKnown {
			t.Fatalf("%q is %d, %v; want %d, %v", term, number, known, wanted, wasKnown)
		}
	}
	for number, term := range table.All() {
		if want[term] != number || table.Len() != len(want) {
			t.Fatalf("%q is listed as %d of %d", term, number, table.Len())
		}
	}
}
