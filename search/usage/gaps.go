package usage

import (
	"fmt"
	"slices"
	"strings"

	"turnlog/parse/lazyjson"
)

// Gap is a model that lacks a price, or a rate for a kind of token that it used.
type Gap struct {
	Model     string   `json:"model"`
	Responses int      `json:"responses"`
	Needs     []string `json:"needs"` // the rates that its price must have, as a price file spells them
}

// Priceable lists the gaps that a price file can close: those whose model is named.
func (r *Report) Priceable() []Gap {
	if r.Mistake != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Unpriced), func(gap Gap) bool { return gap.Model == "" })
}

// Template is a price file for some gaps. It has a ? for each figure, so that
// one that is forgotten is a mistake, and not a price of nothing.
func Template(gaps []Gap) string {
	var rows []string
	for _, gap := range gaps {
		row := `  {"model": ` + lazyjson.Quote(gap.Model)
		for kind, name := range rateNames {
			if kind == input || kind == output || slices.Contains(gap.Needs, name) {
				row += fmt.Sprintf(", %q: ?", name)
			}
		}
		rows = append(rows, row+"}")
	}
	return "{\"prices\": [\n" + strings.Join(rows, ",\n") + "\n]}"
}
