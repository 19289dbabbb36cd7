package usage

import (
	"fmt"
	"os"
	"testing"

	"turnlog/search/facts"
)

// wantModels checks the name of each id, and what a million tokens of output cost.
func wantModels(t *testing.T, priceFile string, want map[string]string) {
	t.Helper()
	path := t.TempDir() + "/prices.json"
	must(t, os.WriteFile(path, []byte(priceFile), 0o600))
	prices := readPrices(path)
	must(t, prices.Mistake)
	for id, want := range want {
		m := prices.model(id)
		var totals Totals
		totals.count(&facts.Response{Unix: noon.Unix(), Output: 1e6}, &m)
		equal(t, id, fmt.Sprint(m.name, " ", totals.CostText()), want)
		equal(t, "the name of the name of "+id, prices.model(m.name).name, m.name)
	}
}

func TestSpellingsOfOneModel(t *testing.T) {
	const arn = "arn:aws:bedrock:eu-west-1:123456789012:"
	wantModels(t, "", map[string]string{
		"claude-sonnet-4-20250514":           "claude-sonnet-4 $15.00",
		"claude-3-7-sonnet-latest":           "claude-3-7-sonnet $15.00",
		"claude-opus-4-6[1m]":                "claude-opus-4-6 $25.00",
		"claude-sonnet-4-5-20250929[1M]":     "claude-sonnet-4-5 $15.00",
		"openai/gpt-5-2025-08-07":            "gpt-5 $10.00",
		"gpt-4o-2024-05-13":                  "gpt-4o $15.00",
		"models/gemini-2.5-flash":            "gemini-2.5-flash $2.50",
		"gemini-3.1-pro-preview-customtools": "gemini-3.1-pro-preview $12.00",

		"global.anthropic.claude-opus-4-6-v1":                                                 "claude-opus-4-6 $25.00",
		"global.anthropic.claude-opus-5-5":                                                    "claude-opus-5-5 $20.00",
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0":                                        "claude-sonnet-4-5 $16.50",
		"eu.anthropic.claude-opus-4-6-v1[1m]":                                                 "claude-opus-4-6 $27.50",
		"anthropic.claude-3-5-sonnet-20241022-v2:0":                                           "claude-3-5-sonnet $15.00",
		"bedrock/converse/apac.anthropic.claude-sonnet-5":                                     "claude-sonnet-5 $11.00",
		"us.openai.gpt-6-sol":                                                                 "gpt-6-sol $11.00",
		"openai.gpt-oss-120b-1:0":                                                             "openai.gpt-oss-120b-1:0 $0.60",
		"us.deepseek.r1-v1:0":                                                                 "deepseek.r1-v1:0 $5.40",
		arn + "inference-profile/eu.anthropic.claude-haiku-4-5-20251001-v1:0":                 "claude-haiku-4-5 $5.50",
		"arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-opus-4-1-20250805-v1:0": "claude-opus-4-1 $75.00",

		"claude-opus-4-1@20250805":                                                "claude-opus-4-1 $75.00",
		"claude-opus-4-6@default":                                                 "claude-opus-4-6 $25.00",
		"claude-3-5-sonnet-v2@20241022":                                           "claude-3-5-sonnet $15.00",
		"vertex_ai/claude-sonnet-5@default":                                       "claude-sonnet-5 $10.00",
		"projects/p/locations/global/publishers/anthropic/models/claude-opus-5":   "claude-opus-5 $25.00",
		"projects/p/locations/us-east5/publishers/anthropic/models/claude-opus-5": "claude-opus-5 $27.50",

		"anthropic/claude-opus-4.5":                       "claude-opus-4-5 $25.00",
		"anthropic/claude-4.5-sonnet-20250929":            "claude-sonnet-4-5 $15.00",
		"openrouter/anthropic/claude-3.7-sonnet:thinking": "claude-3-7-sonnet $15.00",
		"anthropic/claude-opus-4.6-fast":                  "claude-opus-4-6-fast $150.00",
		"x-ai/grok-code-fast-1":                           "grok-code-fast-1 $1.50",
		"openai/gpt-oss-120b:free":                        "openai/gpt-oss-120b:free $0.00",

		"copilot/claude-sonnet-4.6": "claude-sonnet-4-6 $15.00",
		"claude-fable-5.1":          "claude-fable-5-1 $50.00",
		"claude-opus-4.6-1m":        "claude-opus-4-6 $25.00",
		"gpt-5-1-codex":             "gpt-5.1-codex $10.00",
		"Claude Opus 4.8":           "claude-opus-4-8 $25.00",
		"Gemini 3 Pro (Preview)":    "gemini-3-pro-preview $12.00",

		"GLM-5.3":       "glm-5.3 $4.40",
		"kimi-k3":       "kimi-k3 $15.00",
		"MiniMax-M2.7":  "minimax-m2.7 $1.20",
		"devstral-2512": "devstral-2512 $2.00",
	})
}

func TestSimilarNamesAreUnpriced(t *testing.T) {
	want := map[string]string{
		"claude-opus-5-6-20261101":          "claude-opus-5-6 unpriced",
		"us.anthropic.claude-opus-5-6-v1:0": "claude-opus-5-6 unpriced",
		"claude-sonnet-5-1@default":         "claude-sonnet-5-1 unpriced",
		"anthropic/claude-opus-4.10":        "claude-opus-4.10 unpriced",
	}
	for _, id := range []string{
		"", "opus", "claude-opus-4-9", "claude-opus-4-50", "claude-haiku-4-5-distill", "my-claude-opus-4-6", "claude-sonnet-5-fast",
		"gpt-6.2-sol", "gpt-5-turbo", "gpt-5-12345678", "gpt-5-v2", "gpt-55", "someone/gpt-5", "gpt-5:online", "gpt-oss:20b",
		"gemini-2.5-flash-lite-image", "gemini-2.5-pro-ultra", "deepseek-v4-pro-max", "kimi-k2.55", "qwen3-coder",
		"arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3",
	} {
		want[id] = id + " unpriced"
	}
	wantModels(t, "", want)
}

// The first release knew fewer spellings, so its users priced them, or gave them aliases.
func TestUsersRowsWinUnderAnySpelling(t *testing.T) {
	wantModels(t, `{"version": 1, "prices": [
		{"model": "us.anthropic.claude-opus-4-6-v1", "input": 1, "output": 7},
		{"model": "claude-opus-5.5", "input": 1, "output": 8},
		{"model": "gpt-5", "input": 1, "output": 9},
		{"model": "gpt-4o", "input": 1, "output": 6},
		{"model": "qwen3-coder", "input": 0, "output": 0}],
		"aliases": {"mine": "claude-opus-5.5", "eu.anthropic.claude-opus-4-6-v1": "claude-opus-4.6", "old": "claude-3-5-sonnet-latest", "claude-opus-4-6[1m]": "gpt-5"}}`,
		map[string]string{
			"us.anthropic.claude-opus-4-6-v1": "claude-opus-4-6 $7.00",
			"eu.anthropic.claude-opus-4-6-v1": "claude-opus-4-6 $25.00",
			"claude-opus-4-6[1m]":             "gpt-5 $9.00",
			"copilot/claude-opus-5.5":         "claude-opus-5-5 $8.00",
			"mine":                            "claude-opus-5-5 $8.00",
			"old":                             "claude-3-5-sonnet $15.00",
			"gpt-5-codex":                     "gpt-5-codex $10.00",
			"gpt-4o-2024-05-13":               "gpt-4o $6.00",
			"qwen/qwen3-coder":                "qwen/qwen3-coder $1.80",
		})
}

func BenchmarkBuiltinTable(b *testing.B) {
	for b.Loop() {
		readTable(builtinJSON, &table{})
	}
}
