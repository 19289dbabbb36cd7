package usage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestAReportFromTheCacheEqualsAFreshOne(t *testing.T) {
	h, random := newHome(t), rand.New(rand.NewPCG(1, 2))
	q, files := Query{Period: h.period("all", "", time.UTC), Sessions: math.MaxInt}, map[string][]string{}
	for step := range 40 {
		id := fmt.Sprint("s", random.IntN(5))
		name, when := id, at(random.IntN(60))
		if random.IntN(3) == 0 {
			name = fmt.Sprint(id, "/subagents/agent-a", id)
		}
		// Responses with one id are copies of each other.
		files[name] = append(files[name], prompt(id, when), reply(id, when, fmt.Sprint("m", random.IntN(20)), 1+step))
		if h.claude(name, files[name]...); random.IntN(6) == 0 {
			must(t, os.Remove(h.path(".claude/projects/-shop/"+name+".jsonl")))
			delete(files, name)
		}
		h.refresh()
		fresh, err := NewReporter(h.lib, h.path("prices.json")).Report(t.Context(), q)
		must(t, err)
		var asking sync.WaitGroup
		for range 2 {
			asking.Go(func() {
				if cached, err := h.Report(t.Context(), q); err != nil || !reflect.DeepEqual(cached, fresh) {
					t.Errorf("after step %d the report is %+v (%v), want %+v", step, cached, err, fresh)
				}
			})
		}
		if step%10 == 9 {
			asking.Go(h.responses.clear)
		}
		asking.Wait()
	}
}

func TestACutListOfSessionsIsTheStartOfTheWholeOne(t *testing.T) {
	h := newHome(t)
	for n := range 30 {
		id, model := fmt.Sprint("s", n), []string{"claude-haiku-4-5", "claude-haiku-4-5", "unpriced"}[n%3]
		h.claude(id, prompt(id, at(n)), response(id, at(n), id, model, fmt.Sprintf(`"input_tokens":1,"output_tokens":%d`, n%7)))
	}
	whole := h.ask(Query{})
	for _, count := range []int{1, 3, 14, 25, 30} {
		cut := h.ask(Query{Sessions: count})
		equal(t, fmt.Sprint("the first ", count), slices.Equal(cut.Sessions, whole.Sessions[:count]), true)
		left, lowerBounds := cut.After("session", count)
		equal(t, fmt.Sprint("the rest after ", count), [2]int{left, lowerBounds}, [2]int{30 - count, min(10, 30-count)})
	}
}
