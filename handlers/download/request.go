package download

import (
	"cmp"
	"errors"
	"net/url"

	"turnlog/views/export"
)

// Request is an export that someone asks for.
type Request struct {
	Format *Format
	export.Choice
}

// ParseQuery reads the parameters of an address. Echo and net/http skip one that
// is malformed, such as "thoughts=0;tools=0", and more would then go out than was asked for.
func ParseQuery(query string) (url.Values, error) {
	params, err := url.ParseQuery(query)
	if err != nil {
		return nil, errors.New("parameters must be joined by &, and a ; or % in a value must be encoded")
	}
	return params, nil
}

// ReadRequest takes a Request from the parameters of an address. Its errors are for the person.
func ReadRequest(params url.Values) (Request, error) {
	var r Request
	for _, format := range formats {
		if format.Name == params.Get("format") {
			r.Format = format
		}
	}
	if r.Format == nil {
		return r, errors.New("format must be html, json, md or xml")
	}
	defaults := export.DefaultToggles
	defaults.Meta = r.Format.Verbatim
	var badTurns, badToggle, badFlag error
	r.Turns, badTurns = readTurns(params)
	r.Toggles, badToggle = export.ReadToggles(params, defaults)
	flag := func(name string, ifAbsent bool) bool {
		on, err := export.ReadFlag(params, name, ifAbsent)
		badFlag = cmp.Or(badFlag, err)
		return on
	}
	r.Header, r.Full, r.Notes = flag("header", false), flag("full", false), flag("notes", false)
	r.Secrets = flag("secrets", false) || r.Format.Verbatim
	r.Images = flag("images", r.Secrets) && r.Format.HoldsImages
	return r, cmp.Or(badTurns, badToggle, badFlag)
}

// readTurns also takes the share form's fields, one for each end of a range. It
// refuses "turn", which other addresses take, rather than send every turn.
func readTurns(params url.Values) (export.Range, error) {
	turns := params.Get("turns")
	switch {
	case params.Has("turn"):
		return export.Range{}, errors.New("turn must be written turns, as in turns=3")
	case turns == "range" || turns == "":
		turns = params.Get("from") + "-" + params.Get("to")
	}
	return export.ParseRange(turns)
}
