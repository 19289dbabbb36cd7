// Package status holds the plain values that say how indexing and keeping stand.
package status

import (
	"time"

	"turnlog/search/catalog"
)

// Index says how far the index is.
type Index struct {
	Sessions   int
	Searchable bool // every transcript's prompts and replies are indexed
	Complete   bool // and so are thoughts and tools

	FilesRead, FilesToRead     int // progress towards Searchable
	TurnsIndexed, TurnsToIndex int // progress towards Complete

	// Problem says why the index cannot be written at the moment, such as a
	// full disk. The library keeps trying.
	Problem string
	// KeepProblem says why a session could not be kept. That is tried again too.
	KeepProblem string
	// Polling says why changes are found by looking again rather than at once.
	Polling string
	// Epoch changes whenever the revisions of turns start again.
	Epoch uint64
}

// MainRootVariable is the environment variable that sets the sessions root.
const MainRootVariable = "CODEX_SESSIONS_ROOT"

// Root is a place to look in, and what was found there.
type Root struct {
	Name, Dir string
	Why       string // it was chosen
	Agent     string // the label of the agent whose usual folder this is, if any
	Main      bool   // it is the sessions root
	Asked     bool   // the person named it, and should hear if it is missing

	Sessions int
	Missing  bool   // there is no such folder
	Problem  string // why it cannot be read, if it is there
}

// Skipped is a file or folder that could not be read.
type Skipped struct {
	Path   string
	Reason string
}

// Refresh says what bringing the index up to date did.
type Refresh struct {
	FilesScanned    int // transcripts found
	MessagesIndexed int // prompts and replies that were new or changed
}

// Keeping sums up what is kept.
type Keeping struct {
	On     bool // every session is kept, not only the starred
	Dir    string
	Copies int
	Bytes  int64
	Due    int                // transcripts that are to be kept, and have no copy yet
	Only   []*catalog.Session // those that exist as a copy alone, by last activity
}

// Expiry says how many sessions in one root their agent will soon delete.
type Expiry struct {
	Agent    string // its label
	MaxAge   time.Duration
	Setting  string // where that can be changed
	Sessions int
}
