package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// release is set by `make dist`.
var release string

// version names the build: as a release, or by what Go recorded of the repository.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return fmt.Sprintf("%s %s/%s %s", cmp.Or(release, name), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
