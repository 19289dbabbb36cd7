package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// npmPackage is what is read of @pydantic/genai-prices.
type npmPackage struct {
	Name, Version string
	licence       []byte
	providers     []provider
}

type provider struct {
	ID     string
	Models []model
}

type model struct {
	ID       string
	Match    match
	Prices   periods
	Variants []period `json:"price_variants"`
	Comments string   `json:"price_comments"`
}

// match is the package's rule for the ids of a model.
type match struct {
	Equals, Contains string
	StartsWith       string `json:"starts_with"`
	Or, And          []match
}

// period is a set of rates, and when they apply.
type period struct {
	Constraint struct {
		StartDate string `json:"start_date"`
		StartTime string `json:"start_time"`
		EndTime   string `json:"end_time"`
	}
	When   map[string]string // in a variant, what the request must say
	Prices map[string]rate
}

// periods start with the oldest. The package writes a lone one as its bare rates.
type periods []period

func (p *periods) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[]period)(p))
	}
	*p = periods{{}}
	return json.Unmarshal(text, &(*p)[0].Prices)
}

// rate is a price, which may rise with the length of the input. The package
// writes one that does not as a number.
type rate struct {
	Base  float64
	Tiers []struct {
		Start float64
		Price float64
	}
}

func (r *rate) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return json.Unmarshal(text, &r.Base)
	}
	type plain rate
	return json.Unmarshal(text, (*plain)(r))
}

func readPackage(dir string) (*npmPackage, error) {
	manifest, manifestErr := os.ReadFile(filepath.Join(dir, "package.json"))
	script, scriptErr := os.ReadFile(filepath.Join(dir, "dist", "index.js"))
	licence, licenceErr := os.ReadFile(filepath.Join(dir, "LICENSE"))
	if err := errors.Join(manifestErr, scriptErr, licenceErr); err != nil {
		return nil, fmt.Errorf("%s is not the unpacked package: %w", dir, err)
	}
	pkg := &npmPackage{licence: licence}
	if err := json.Unmarshal(manifest, pkg); err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	// The package has no data file. Its script opens with the providers, as an array literal.
	_, literal, _ := strings.Cut(string(script), "= ")
	if err := json.NewDecoder(strings.NewReader(toJSON(literal))).Decode(&pkg.providers); err != nil {
		return nil, fmt.Errorf("dist/index.js does not start with the list of providers: %w", err)
	}
	return pkg, nil
}

// scriptToken matches the three kinds of string, a key, and a minified boolean.
var scriptToken = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`" + `|\b[A-Za-z_]\w*:|![01]`)

// toJSON rewrites a JavaScript literal. Strings in other than double quotes keep
// their escapes as text: the bundler uses those quotes only for prose.
func toJSON(literal string) string {
	return scriptToken.ReplaceAllStringFunc(literal, func(token string) string {
		switch token[0] {
		case '"':
			return token
		case '\'', '`':
			quoted, _ := json.Marshal(token[1 : len(token)-1]) // a string cannot fail
			return string(quoted)
		case '!':
			return fmt.Sprint(token == "!0")
		}
		return `"` + strings.TrimSuffix(token, ":") + `":`
	})
}

// ids lists the whole names in a rule. Its wildcards are not followed, since they
// would give a new model the price of an older one with a shorter name.
func (m match) ids() (ids []string) {
	for _, id := range []string{m.Equals, m.StartsWith, m.Contains} {
		if wholeName.MatchString(id) {
			ids = append(ids, strings.ToLower(id))
		}
	}
	for _, part := range append(m.Or, m.And...) {
		ids = append(ids, part.ids()...)
	}
	return ids
}

var wholeName = regexp.MustCompile(`^\w.*\w$`)
