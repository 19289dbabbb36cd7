// Package app builds the services that the site, the API, the commands and MCP
// share, and holds the rules that must be the same for all of them.
package app

import (
	"path/filepath"
	"sync"

	"turnlog/handlers/instance"
	"turnlog/handlers/secrets"
	"turnlog/handlers/service"
	"turnlog/search"
	"turnlog/search/changes"
	"turnlog/search/roots"
	"turnlog/search/summary"
	"turnlog/search/usage"
)

// Options say what an App works on.
type Options struct {
	Setup     *roots.Setup
	IndexDir  string
	PriceFile string // which need not exist
	// These are as in search.Options.
	DataDir         string
	OwnsData        bool
	OnDamage        func()
	RefreshesAtOnce bool

	// OnErase, if set, is called when text that only a kept copy had has been forgotten.
	OnErase func()
	// ServiceOffer, if set, returns the command that installs the service, or "" if that is not needed.
	ServiceOffer func() string
}

// App is the services of one open index. It is safe for concurrent use.
type App struct {
	Library   *search.Library
	Setup     *roots.Setup
	Usage     *usage.Reporter
	Edits     *changes.Cache
	Secrets   *secrets.Cache
	Summaries summary.Summarizer

	// ServiceOffer is as in Options.
	ServiceOffer func() string

	onErase  func()
	settings sync.Mutex
}

// Open opens the index. The caller must make sure that no other process has it open.
func Open(opts Options) (*App, error) {
	lib, err := search.Open(search.Options{
		Dir: opts.IndexDir, Roots: opts.Setup.Roots(), DataDir: opts.DataDir, OwnsData: opts.OwnsData, OnDamage: opts.OnDamage,
		RefreshesAtOnce: opts.RefreshesAtOnce,
	})
	if err != nil {
		return nil, err
	}
	reporter := usage.NewReporter(lib, opts.PriceFile)
	return &App{
		Library: lib, Setup: opts.Setup, ServiceOffer: opts.ServiceOffer, onErase: opts.OnErase,
		Usage: reporter, Summaries: summary.Summarizer{Reader: lib, Usage: reporter}, Edits: changes.NewCache(lib), Secrets: secrets.NewCache(lib),
	}, nil
}

// OpenInstance opens an instance's index, with its settings and data. The caller must
// hold the instance's lock. logf takes messages for the person.
func OpenInstance(in *instance.Instance, forOneCommand bool, logf func(format string, args ...any)) (*App, error) {
	setup, err := in.Setup()
	if err != nil {
		return nil, err
	}
	opts := Options{
		Setup: setup, IndexDir: in.IndexDir(), PriceFile: filepath.Join(in.Config, "prices.json"),
		OnDamage: func() { logf("The index was damaged, so it is being rebuilt.") },
		OnErase:  in.RemoveIdleIndexes, RefreshesAtOnce: forOneCommand,
	}
	if in.Kind != instance.Paths {
		opts.DataDir, opts.OwnsData = in.Data, in.Kind == instance.Main
		opts.ServiceOffer = func() string { return service.Offer(in.DataDir()) }
	}
	services, err := Open(opts)
	return services, instance.WithRemedy(err)
}

// Close stops all work and closes the index.
func (a *App) Close() error { return a.Library.Close() }

// ApplySettings saves a change, and has the library look in the new roots. The
// lock keeps two changes from reaching the library in the wrong order.
func (a *App) ApplySettings(change roots.Change) error {
	a.settings.Lock()
	defer a.settings.Unlock()
	if err := a.Setup.Apply(change); err != nil {
		return err
	}
	a.Library.SetRoots(a.Setup.Roots())
	return nil
}
