package cli

import (
	"os"
	"reflect"

	"github.com/alecthomas/kong"

	"turnlog/parse"
)

// expandHome replaces a leading ~, which no shell does in --output=~/a, and Windows' never do.
func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		return parse.Env{Home: home}.ExpandHome(path)
	}
	return path
}

// pathMapper reads flags of the type "path". Kong's own takes ~ from the account and ignores HOME, unlike the rest of turnlog.
var pathMapper = kong.NamedMapper("path", kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
	var path string
	err := ctx.Scan.PopValueInto("path", &path)
	if err == nil && path != "" {
		target.SetString(parse.Absolute(expandHome(path)))
	}
	return err
}))
