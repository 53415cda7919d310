package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// roomyHeap is what the heap may reach before it is collected. A fleet makes much
	// garbage beside little that lasts, and from Go's own 4 MiB would spend a quarter
	// of its time collecting. A high GOGC would multiply a large fleet's memory instead.
	roomyHeap    = 44 << 20
	smallestHeap = 4 << 20
	// leastGrowth is in percent. What lasts is mostly rendered files, which cost nothing to scan.
	leastGrowth = 50
)

// keepHeapRoomy sets the collector's pace now, and again after each collection until
// the heap has outgrown the need. It leaves a user's GOGC alone.
func keepHeapRoomy() {
	if os.Getenv("GOGC") != "" {
		return
	}
	var adjust func(live uint64)
	adjust = func(live uint64) {
		percent := max(leastGrowth, int(100*roomyHeap/max(live, smallestHeap))-100)
		if debug.SetGCPercent(percent); percent == leastGrowth {
			return
		}
		runtime.AddCleanup(new([32]byte), func(struct{}) {
			sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			metrics.Read(sample)
			adjust(sample[0].Value.Uint64())
		}, struct{}{})
	}
	adjust(0)
}
