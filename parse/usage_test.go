package parse

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestTrailingCountsMoveNoItem(t *testing.T) {
	b := newBuilder(&Source{})
	b.Add(Item{Type: User})
	b.Add(Item{Type: TokenCount, Usage: &Usage{Output: new(int64(5))}})
	b.AddTrailingCount(Item{Child: "helper", Usage: &Usage{Output: new(int64(70))}})
	b.Add(Item{Type: Assistant})
	b.Add(Item{Type: User})
	b.Add(Item{Type: Assistant})
	s := b.assemble().Session

	var places []string
	for _, turn := range s.Turns {
		for _, item := range turn.Items {
			places = append(places, fmt.Sprint(turn.ID, ".", item.Seq, " ", item.Type))
		}
	}
	if got, want := strings.Join(places, ", "), "1.1 user, 1.2 token_count, 1.3 assistant, 1.4 token_count, 2.1 user, 2.2 assistant, 2.3 token_count"; got != want {
		t.Errorf("the items are %s, want %s", got, want)
	}
	// The sub-agent's tokens are its own, and the second turn has no count.
	if total, _ := json.Marshal(s.Usage); string(total) != `{"output":5,"lowerBound":"all"}` {
		t.Errorf("the total is %s", total)
	}
}

func TestUsageWithNoCountsIsAbsent(t *testing.T) {
	b := newBuilder(&Source{})
	b.Add(Item{Type: User})
	b.AddUncounted(Item{}, "a request")
	if s := b.assemble().Session; s.Usage != nil || len(s.Turns[0].Items) != 1 {
		t.Errorf("got %+v and %+v, want no usage and only the prompt", s.Usage, s.Turns[0].Items)
	}
}

func TestLowerBoundInJSON(t *testing.T) {
	var usage Usage
	if err := json.Unmarshal([]byte(`{"input":1,"output":2,"lowerBound":"output"}`), &usage); err != nil || usage.IsLow(usage.Input) || !usage.IsLow(usage.Output) {
		t.Errorf("got %+v, %v", usage, err)
	}
	if err := json.Unmarshal([]byte(`{"lowerBound":"some"}`), &usage); err == nil {
		t.Error("an unknown lowerBound was accepted")
	}
}
