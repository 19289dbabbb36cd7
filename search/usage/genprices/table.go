package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// makers are the providers whose prices hold for a model's bare name. Where two
// have a name, the earlier wins.
var makers = []string{
	"anthropic", "openai", "google", "x-ai", "deepseek", "moonshotai", "zai", "zhipuai", "minimax", "mistral", "meta",
	"github-copilot", "cursor",
}

// routedVendors are those whose models are taken from OpenRouter, as "vendor/model".
var routedVendors = []string{
	"anthropic", "openai", "google", "x-ai", "deepseek", "moonshotai", "z-ai", "minimax", "mistralai", "meta",
	"qwen", "meta-llama", "nvidia", "xiaomi", "bytedance-seed", "amazon", "kwaipilot", "stepfun",
}

// moreAliases are ids that agents use, and that the package covers only by a wildcard.
var moreAliases = map[string]string{
	"claude-3-5-sonnet-latest":           "claude-3-5-sonnet",
	"gemini-2.5-pro-preview-05-06":       "gemini-2.5-pro",
	"gemini-2.5-pro-preview-06-05":       "gemini-2.5-pro",
	"gemini-3.1-pro-preview-customtools": "gemini-3.1-pro-preview",
}

var (
	// notForCoding matches models for other media, fine-tunes, batches, and those that are long gone.
	notForCoding = regexp.MustCompile(`audio|tts|image|realtime|transcribe|embed|ocr|voice|voxtral|sonic|live|lyria|omni|vision|guard|` +
		`search|computer-use|ft[:-]|:batch|^(ada|babbage|curie|davinci|text-)|gpt-3\.?5|gpt-4-?32k|palm|titan|claude-(v?[12])\b`)
	dateSuffix     = regexp.MustCompile(`-20\d\d-?\d\d-?\d\d$`)
	claudeVersion  = regexp.MustCompile(`(\d)-(\d)\b`)
	claudeFamily   = regexp.MustCompile(`^claude-([a-z]+)-(.+)`) // which some routers put after the version
	bedrockVersion = regexp.MustCompile(`(-20\d{6})?(-v\d:\d)?$`)
)

// table is the price file in the making.
type table struct {
	models  map[string][]row
	aliases map[string]string
}

func newTable(providers []provider) (*table, error) {
	t := &table{models: map[string][]row{}, aliases: map[string]string{}}
	var errs []error
	modelsOf := func(id string) (models []model) {
		i := slices.IndexFunc(providers, func(p provider) bool { return p.ID == id })
		if i < 0 {
			errs = append(errs, fmt.Errorf("the package has no provider %q", id))
			return nil
		}
		for _, m := range providers[i].Models {
			m.ID = strings.ToLower(m.ID)
			if priced := current(m.rows()).Output > 0 || strings.HasSuffix(m.ID, ":free"); priced && !notForCoding.MatchString(m.ID) {
				models = append(models, m)
			}
		}
		return models
	}
	for _, maker := range makers {
		for _, m := range modelsOf(maker) {
			// Others resell Claude, and their rules lump different models together.
			if maker == "anthropic" {
				t.addClaude(m)
			} else if !strings.HasPrefix(m.ID, "claude") {
				t.add(m)
			}
		}
	}
	maps.Copy(t.aliases, moreAliases)
	for _, m := range modelsOf("openrouter") {
		errs = append(errs, t.addRouted(m))
	}
	for _, m := range modelsOf("aws") {
		errs = append(errs, t.addBedrock(m))
	}
	return t, errors.Join(errs...)
}

// find returns the name under which an id has its price, or "".
func (t *table) find(id string) string {
	if t.models[id] != nil {
		return id
	}
	return t.aliases[id]
}

func (t *table) alias(id, name string) {
	if t.find(id) == "" {
		t.aliases[id] = name
	}
}

// addClaude enters a model of Anthropic's, all of whose ids are spellings of one name.
func (t *table) addClaude(m model) {
	name := strings.TrimSuffix(strings.TrimSuffix(m.ID, "-latest"), "-0")
	t.models[name] = m.rows()
	for _, id := range append(m.Match.ids(), m.ID, claudeFamily.ReplaceAllString(name, "claude-$2-$1")) {
		t.alias(id, name)
		t.alias(claudeVersion.ReplaceAllString(id, "$1.$2"), name)
	}
}

// add enters another maker's model. The package lumps together models of one
// price, such as gpt-5 and gpt-5-codex. They stay apart here, since the usage page
// lists them apart and a user may give one another price.
func (t *table) add(m model) {
	if t.find(m.ID) != "" {
		return
	}
	names := map[string]string{} // by their plainest spelling
	for _, id := range append([]string{m.ID}, m.Match.ids()...) {
		if t.find(id) != "" || strings.Contains(id, "/") || notForCoding.MatchString(id) {
			continue
		}
		plain := dashed(strings.TrimSuffix(dateSuffix.ReplaceAllString(id, ""), "-latest"))
		switch name := names[plain]; {
		case name == "":
			names[plain], t.models[id] = id, m.rows()
		case !dateSuffix.MatchString(id): // turnlog takes dates off by itself
			t.alias(id, name)
		}
	}
	for _, name := range names {
		t.alias(dashed(name), name)
	}
}

func dashed(id string) string { return strings.ReplaceAll(id, ".", "-") }

// addRouted enters a model as OpenRouter names it. Anthropic's, OpenAI's and
// Google's cost the same there, and their own entries are fuller.
func (t *table) addRouted(m model) error {
	vendor, bare, _ := strings.Cut(m.ID, "/")
	standard, isFast := strings.CutSuffix(bare, "-fast")
	switch {
	case !slices.Contains(routedVendors, vendor):
	case vendor == "anthropic" && isFast:
		return t.addFast(t.find(standard), m)
	case slices.Contains([]string{"anthropic", "openai", "google"}, vendor) && t.find(bare) != "":
	default:
		t.models[m.ID] = m.rows()
	}
	return nil
}

// addFast enters Claude's fast mode, which the package has only as a model of
// resellers. It is both a tier and, as those spell it, a model.
func (t *table) addFast(name string, m model) error {
	rows, err := t.addTier(name, "fast", m)
	for _, r := range rows {
		r.Tier = ""
		t.models[name+"-fast"] = append(t.models[name+"-fast"], r)
	}
	t.alias(claudeVersion.ReplaceAllString(name, "$1.$2")+"-fast", name+"-fast")
	return err
}

// addBedrock enters what a regional endpoint charges for a maker's model. The
// global one charges the maker's price. Other models keep Bedrock's own id.
func (t *table) addBedrock(m model) error {
	id, global := strings.CutPrefix(strings.TrimPrefix(m.ID, "regional."), "global.")
	vendor, bare, _ := strings.Cut(id, ".")
	name := t.find(bedrockVersion.ReplaceAllString(bare, ""))
	switch {
	case name == "" || vendor != "anthropic" && vendor != "openai":
		t.models[strings.TrimPrefix(m.ID, "regional.")] = m.rows()
	case !global && !slices.ContainsFunc(t.models[name], func(r row) bool { return r.Tier == "regional" }):
		_, err := t.addTier(name, "regional", m)
		return err
	}
	return nil
}

// addTier prices a tier as a multiple of the standard rows. The entry that it goes
// by lacks the older prices and the rarer rates, to which the same multiple applies.
func (t *table) addTier(name, tier string, m model) (rows []row, err error) {
	standard, dearer := current(t.models[name]), current(m.rows())
	factor := dearer.Input / standard.Input
	if name == "" || math.Abs(standard.Output*factor-dearer.Output) > 1e-6 {
		return nil, fmt.Errorf("%s is no multiple of a standard price", m.ID)
	}
	for _, r := range t.models[name] {
		if r.Tier == "" {
			r.Tier = tier
			rows = append(rows, r.scaled(factor))
		}
	}
	t.models[name] = append(t.models[name], rows...)
	return rows, nil
}
