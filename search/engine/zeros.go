package engine

import "sync"

// idleZeros saves each keystroke from allocating several numbers for every turn.
var idleZeros sync.Pool

func takeZeros(count int) []float32 {
	if idle, _ := idleZeros.Get().(*[]float32); idle != nil && cap(*idle) >= count {
		return (*idle)[:count]
	}
	return make([]float32, count, count+count/8)
}

// putZeros takes back what takeZeros gave, once it holds only zeros again.
func putZeros(zeros []float32) {
	if cap(zeros) > 0 {
		idleZeros.Put(&zeros)
	}
}
