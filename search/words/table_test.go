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
		term := text[start:end:max(end, len(text)*d.IntN(2))]
		if d.IntN(20_000) == 0 {
			table.Clear()
			clear(want)
		}
		wanted, wasKnown := want[string(term)]
		if !wasKnown {
			wanted, want[string(term)] = len(want), len(want)
		}
		if number, known := table.Number(term); number != wanted || known != wasKnown {
			t.Fatalf("%q is %d, %v; want %d, %v", term, number, known, wanted, wasKnown)
		}
	}
	for number := range table.Len() {
		if term := string(table.Term(number)); want[term] != number || table.Len() != len(want) {
			t.Fatalf("%q is listed as %d of %d", term, number, table.Len())
		}
	}
}
