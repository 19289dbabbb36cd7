package usage

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// model is what the tables know of an id in a transcript.
type model struct {
	name   string  // the same for all ids of one model
	prices []price // the first that applies wins
	// regional says that the id names a regional endpoint, which costs more than the model's own price.
	regional bool
}

// model finds the prices of an id under each of its spellings, up to the first
// that has an alias. A name that is merely similar is another model.
func (p *Prices) model(id string) model {
	var names []spelling
	for _, s := range spellings(id) {
		before := len(names)
		names = append(names, s)
		for _, t := range p.tables { // the user's alias may lead to a built-in one
			if alias, found := t.aliases[s.name]; found {
				s.name = alias
				names = append(names, s)
			}
		}
		if len(names) > before+1 {
			break
		}
	}

	m := model{name: names[len(names)-1].name}
	named := -1
	for _, t := range p.tables {
		for i, s := range names {
			prices := t.models[s.name]
			if len(prices) == 0 {
				continue
			}
			if m.prices == nil {
				m.regional = s.regional
			}
			if i > named { // the plainest name that has a price
				m.name, named = s.name, i
			}
			m.prices = append(m.prices, prices...)
		}
	}
	return m
}

// spelling is an id, or what is left of it without some of its decorations.
type spelling struct {
	name     string
	regional bool // a decoration that was taken off named a region
}

// decoration is something that a client or a cloud adds to a model's own name.
type decoration struct {
	pattern  *regexp.Regexp
	keep     string // what replaces it
	regional bool
}

// decorations are taken off in this order. They are compiled at the first
// question, so that other commands do not wait for them.
var decorations = sync.OnceValue(func() []decoration {
	re := regexp.MustCompile
	const bedrockModel = `(?:anthropic|openai)\.([a-z0-9.-]+?)(?:-v\d+(?::\d+)*(?::\d+k)?)?$`
	return []decoration{
		// Claude Code, Copilot and OpenRouter mark a long context or a way of routing.
		{pattern: re(`\[\d+[mk]\]$|:(?:beta|thinking|nitro|floor|exacto)$`)},
		{pattern: re(`(claude-.*)-1m$`), keep: "$1"},
		// VS Code may save the name that it shows: "GPT-5 mini", "Gemini 3 Pro (Preview)".
		{pattern: re(` \((preview)\)$| `), keep: "-$1"},
		// Routers and editors name themselves.
		{pattern: re(`^(?:(?:openrouter|copilot|github[-_]copilot|(?:amazon-)?bedrock|converse|vertex(?:_ai)?|azure|gemini|models)/)+`)},
		// Bedrock: arn:…:inference-profile/us.anthropic.claude-opus-4-5-20251101-v1:0
		{pattern: re(`^arn:aws[a-z-]*:bedrock:[^/]*:(?:inference-profile|foundation-model)/`)},
		{pattern: re(`^(?:us|us-gov|eu|apac|au|jp|in|ca)\.([a-z]+\.)`), keep: "$1"},
		{pattern: re(`^global\.` + bedrockModel), keep: "$1"},
		{pattern: re(`^` + bedrockModel), keep: "$1", regional: true},
		// Vertex: projects/…/locations/global/publishers/anthropic/models/claude-opus-4-6@default
		{pattern: re(`^(?:projects/[^/]+/locations/global/)?publishers/[^/]+/models/|^projects/.*/publishers/google/models/`)},
		{pattern: re(`^projects/.*/publishers/anthropic/models/`), regional: true},
		{pattern: re(`@(?:default|latest)$|-v\d(@\d{8})$`), keep: "$1"},
		// OpenRouter and others name the maker.
		{pattern: re(`^(?:anthropic|openai|google|x-?ai|deepseek|moonshot(?:ai)?|z-?ai|minimax|mistral(?:ai)?|meta)/`)},
	}
})

var dateSuffix = regexp.MustCompile(`[-@]20\d\d-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])$`)

// spellings lists an id, then what is left as each decoration is taken off, and
// then all of those without their date.
func spellings(id string) []spelling {
	s := spelling{name: modelName(id)}
	all := []spelling{s}
	for _, d := range decorations() {
		if d.pattern.MatchString(s.name) {
			s = spelling{d.pattern.ReplaceAllString(s.name, d.keep), s.regional || d.regional}
			all = append(all, s)
		}
	}
	for _, s := range slices.Clone(all) {
		if undated := dateSuffix.ReplaceAllString(s.name, ""); undated != s.name {
			all = append(all, spelling{undated, s.regional})
		}
	}
	return all
}

func modelName(id string) string { return strings.ToLower(strings.TrimSpace(id)) }
