// Package faults has only tests. Each puts the real binary through some bad
// luck, after which it must answer as a fresh index does, with its settings intact.
//
// Where there are many ways to do one kind of harm, a seeded few are tried. For
// all of them, or for others:
//
//	go test ./handlers/cli/faults -thorough -seed 7
package faults
