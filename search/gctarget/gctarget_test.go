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
		bulkMB int64
		wantMB int64
	}{{4, 0, 8}, {32, 0, 64}, {64, 0, 96}, {400, 0, 460}, {4, 104, 12}, {40, 104, 104}, {100, 104, 132}, {100, 200, 200}, {400, 104, 460}} {
		if got := target(c.liveMB<<20, 200<<20, c.bulkMB<<20) >> 20; got != c.wantMB {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestALargeIndexAllowsMoreGarbage(t *testing.T) {
	for indexMB, wantMB := range map[int64]int64{0: 132, 256: 132, 576: 152, 2000: 200} {
		if got := target(100<<20, indexMB<<20, 0) >> 20; got != wantMB {
			t.Errorf("with an index of %d MB: got %d, want %d", indexMB, got, wantMB)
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
	large := make([]byte, 250<<20)
	await(leastPercent)
	runtime.KeepAlive(large)
	await(100)
	done := Bulk(0)
	await(200)
	done()
	await(100)
	done = Pause()
	await(100*pausedHeap/leastHeap - 100)
	done()
	await(100)
}
