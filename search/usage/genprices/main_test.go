package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// script is an invented package, written as the bundler writes the real one.
const script = "const W = [\n" + `
  {id: "anthropic", note: 'say "id: 1" !0', more: ` + "`a ] b`" + `, models: [
    {id: "claude-lyric-2-1", deprecated: !0, match: {or: [{starts_with: "claude-lyric-2-1"}, {starts_with: "claude-lyric-2-1@"}]}, prices: [
      {prices: {input_mtok: {base: 1, tiers: [{start: 2e5, price: 2}]}, cache_write_1h_mtok: 2, output_mtok: 5}},
      {constraint: {start_date: "2026-03-01"}, prices: {input_mtok: 1, output_mtok: 4, web_searches_kcount: 10}}]}]},
  {id: "openai", models: [
    {id: "gpt-9.1", match: {or: [{equals: "gpt-9-1"}, {equals: "gpt-9.1-codex"}, {equals: "gpt-9.1-2026-01-01"}]},
     prices: {input_mtok: 2, cache_read_mtok: 0.2, output_mtok: 8},
     price_variants: [
       {when: {processing: "batch"}, prices: {input_mtok: 1}},
       {when: {service_tier: "priority"}, constraint: {start_date: "2026-05-01"}, prices: {output_mtok: 16}}]},
    {id: "gpt-9-audio", match: {equals: "gpt-9-audio"}, prices: {input_mtok: 1, output_mtok: 1}}]},
  {id: "openrouter", models: [{id: "anthropic/claude-lyric-2.1-fast", match: {}, prices: {input_mtok: 3, output_mtok: 12}}]},
  {id: "aws", models: [{id: "regional.openai.gpt-9.1", match: {}, prices: {input_mtok: 2.2, output_mtok: REGIONAL}}]},
  OTHERS
], units = { unrelated: () => 1 };`

func run(t *testing.T, regionalOutput string) (string, error) {
	var others []string
	for _, maker := range makers[2:] {
		others = append(others, `{id: "`+maker+`", models: []}`)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"package.json": `{"name": "prices", "version": "1.2.3"}`, "LICENSE": "Take it.",
		"dist/index.js": strings.NewReplacer("OTHERS", strings.Join(others, ","), "REGIONAL", regionalOutput).Replace(script),
	} {
		path := filepath.Join(dir, name)
		os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	err := generate(dir, "2026-06-01", dir)
	table, _ := os.ReadFile(filepath.Join(dir, "builtin.json"))
	return string(table), err
}

func TestGenerate(t *testing.T) {
	table, err := run(t, "8.8")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`"asOf": "2026-06-01"`, "prices 1.2.3",
		`{"model":"claude-lyric-2-1","above":200000,"input":2,"cached":2,"cacheWrite":2,"cacheWriteHour":2,"output":5}`,
		`{"model":"claude-lyric-2-1","from":"2026-03-01","input":1,"cached":1,"cacheWrite":1,"output":4,"webSearch":10}`,
		`{"model":"claude-lyric-2-1","tier":"fast","input":3,"cached":3,"cacheWrite":3,"cacheWriteHour":6,"output":15}`,
		`{"model":"gpt-9.1-codex","tier":"priority","from":"2026-05-01","input":2,"cached":0.2,"cacheWrite":2,"output":16}`,
		`{"model":"gpt-9.1","tier":"regional","input":2.2,"cached":0.22,"cacheWrite":2.2,"output":8.8}`,
		`"claude-lyric-2.1": "claude-lyric-2-1"`, `"claude-lyric-2.1-fast": "claude-lyric-2-1-fast"`, `"gpt-9-1-codex": "gpt-9.1-codex"`,
	} {
		if !strings.Contains(table, want) {
			t.Errorf("the table lacks %s", want)
		}
	}
	for _, unwanted := range []string{"audio", "batch", "@", "2026-01-01"} {
		if strings.Contains(table, unwanted) {
			t.Errorf("the table has %q:\n%s", unwanted, table)
		}
	}
}

func TestATierMustBeAMultiple(t *testing.T) {
	if _, err := run(t, "12"); err == nil || !strings.Contains(err.Error(), "regional.openai.gpt-9.1") {
		t.Errorf("got %v, want an error that names the model", err)
	}
}
