package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version names the build by what Go recorded of the repository.
func version() string {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	return fmt.Sprintf("%s %s/%s %s", name, runtime.GOOS, runtime.GOARCH, runtime.Version())
}
