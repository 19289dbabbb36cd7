package userfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

var kindsOfValue = map[reflect.Kind]string{
	reflect.String: "text in quotes", reflect.Bool: "true or false", reflect.Int: "a whole number",
	reflect.Slice: "a list in square brackets", reflect.Map: "an object in braces", reflect.Struct: "an object in braces",
}

// describeJSONError explains a decoding error to the person who edited the file, with its line.
func describeJSONError(text string, err error) string {
	onLine := func(offset int64, what string) string {
		return fmt.Sprintf(", line %d: %s", 1+strings.Count(text[:min(int(offset), len(text))], "\n"), what)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.Contains(syntax.Error(), "escape") {
			return onLine(syntax.Offset, `a backslash must be written twice, as in "C:\\Users"`)
		}
		return onLine(syntax.Offset, syntax.Error())
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := "the file"
		if wrong.Field != "" {
			name = `"` + wrong.Field + `"`
		}
		return onLine(wrong.Offset, name+" needs "+cmp.Or(kindsOfValue[wrong.Type.Kind()], "another kind of value")+" here")
	}
	return ": " + err.Error() // such as a bad time, whose place is not known
}
