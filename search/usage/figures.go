package usage

import (
	"encoding/json"
	"slices"
)

// Figures is a set of the figures in a Totals. In JSON it is a list of their names.
type Figures uint8

// The counts come first, in the order of Totals.Counts.
const (
	inputFigure Figures = 1 << iota
	cachedFigure
	cacheWriteFigure
	outputFigure
	costFigure

	allCounts = costFigure - 1
)

var figureNames = []string{"input", "cached", "cacheWrite", "output", "cost"}

func (f Figures) names() []string {
	names := []string{}
	for i, name := range figureNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// MarshalJSON writes the list of names.
func (f Figures) MarshalJSON() ([]byte, error) { return json.Marshal(f.names()) }

// UnmarshalJSON is the reverse of MarshalJSON.
func (f *Figures) UnmarshalJSON(text []byte) error {
	var names []string
	err := json.Unmarshal(text, &names)
	*f = 0
	for i, name := range figureNames {
		if slices.Contains(names, name) {
			*f |= 1 << i
		}
	}
	return err
}
