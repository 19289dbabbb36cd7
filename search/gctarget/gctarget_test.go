package gctarget

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheTargetGoesByTheLiveHeap(t *testing.T) {
	for _, c := range []struct {
		liveMB int64
		bulk   bool
		want   int
	}{{0, false, 100}, {32, false, 100}, {64, false, 50}, {400, false, 25}, {0, true, 2700}, {56, true, 100}, {400, true, 25}} {
		if got := percent(c.liveMB<<20, c.bulk); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestTheTargetFollowsTheHeapAsItGrowsAndShrinks(t *testing.T) {
	t.Setenv("GOGC", "")
	await := func(want uint64) {
		t.Helper()
		target := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
			runtime.GC()
			if metrics.Read(target); target[0].Value.Uint64() == want {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("the target is %d, want %d", target[0].Value.Uint64(), want)
			}
		}
	}
	Start()
	large := make([]byte, 200<<20)
	await(leastPercent)
	runtime.KeepAlive(large)
	await(100)
	done := Bulk()
	await(2700)
	done()
	await(100)
}
