package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/results"
)

// The rules of docs/search.md, read a second time and in another way: text is
// made from atoms whose folded form is known, and queries become regular
// expressions over a spelling in which "|" stands for the edge of a word and
// "^" for an edge inside a name.

var atoms = map[string]string{
	"retry": "retry", "retrying": "retrying", "back": "back", "backoff": "backoff", "user": "user", "name": "name",
	"id": "id", "go": "go", "test": "test", "race": "race", "café": "cafe", "straße": "strasse", "ошибка": "ошибка",
	"decade": "decade", "decadeffaabb": "decadeffaabb", "decaffeebeef": "decaffeebeef", // two are hashes
	"internationalization": "internationalization", "internationalizations": "internationalizations",
}

var (
	atomList   = slices.Sorted(maps.Keys(atoms))
	characters = []string{"再", "試", "行", "す"}
	separators = []string{" ", " ", " ", "\n", "-", "_", "/", ". ", " -"}
)

type dice struct{ *rand.Rand }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

// text is a passage as written, and spelled out with its edges.
type text struct{ written, spelled string }

func (d dice) text() (t text) {
	t.spelled = "|"
	for n := range 1 + d.IntN(5) {
		if n > 0 {
			separator := pick(d, separators)
			t.written, t.spelled = t.written+separator, t.spelled+separator+"|"
		}
		atom := pick(d, atomList)
		switch d.IntN(6) {
		case 0:
			for range 1 + d.IntN(4) {
				character := pick(d, characters)
				t.written, t.spelled = t.written+character, t.spelled+character+"|"
			}
			continue
		case 1:
			t.written, t.spelled = t.written+strings.ToUpper(strings.ReplaceAll(atom, "ß", "ss")), t.spelled+atoms[atom]
		default:
			t.written, t.spelled = t.written+atom, t.spelled+atoms[atom]
			for d.IntN(3) == 0 {
				part := []rune(pick(d, atomList))
				t.written += strings.ToUpper(string(part[0])) + string(part[1:])
				t.spelled += "^" + atoms[string(part)]
			}
		}
		t.spelled += "|"
	}
	return t
}

type knownTurn struct {
	name    string
	project string
	scriptTurn
	texts map[string][]text // by the name that in: knows them by
}

func (d dice) sessions(count int) (scripts []script, turns []knownTurn) {
	for n := range count {
		s := script{id: fmt.Sprint("s", n), project: pick(d, []string{"shop", "shop-api", "notes"})}
		for id := range 1 + d.IntN(6) {
			known := knownTurn{name: fmt.Sprintf("%s/%d", s.id, id+1), project: s.project, texts: map[string][]text{}}
			maybe := func(scope string, always bool) string {
				if !always && d.IntN(3) == 0 {
					return ""
				}
				t := d.text()
				known.texts[scope] = append(known.texts[scope], t)
				return t.written
			}
			known.scriptTurn = scriptTurn{day: 1 + d.IntN(9), prompt: maybe("user", true), thought: maybe("thought", false), reply: maybe("assistant", false)}
			if known.output = maybe("tool", false); known.output != "" {
				known.tool, known.file, known.failed = "Read", pick(d, []string{"/p/x.py", "/p/y.py"}), d.IntN(3) == 0
			}
			s.turns, turns = append(s.turns, known.scriptTurn), append(turns, known)
		}
		scripts = append(scripts, s)
	}
	return scripts, turns
}

// rule is a piece of a query, and what it should mean.
type rule struct {
	typed string
	holds func(turn knownTurn, scope string) bool
}

func occurs(pattern string, written bool) func(knownTurn, string) bool {
	re := regexp.MustCompile(pattern)
	return func(turn knownTurn, scope string) bool {
		for name, texts := range turn.texts {
			for _, t := range texts {
				if (scope == "" || scope == name) && (written && re.MatchString(t.written) || !written && re.MatchString(t.spelled)) {
					return true
				}
			}
		}
		return false
	}
}

const gap = `[-_/. \n|]*`

func spell(word string) string { return strings.Join(strings.Split(word, ""), `\^?`) }

func (d dice) word() (typed, folded string) {
	atom := pick(d, atomList)
	switch folded := []rune(atoms[atom]); d.IntN(5) {
	case 0:
		start := string(folded[:1+d.IntN(len(folded))])
		if start == "r" || start == "re" || start == "p" { // would find the tool's name or file
			start = "ret"
		}
		return start, start
	case 1:
		second := pick(d, atomList)
		return atom + second, atoms[atom] + atoms[second]
	}
	return atom, atoms[atom]
}

func ending(word string) string {
	if len([]rune(word)) >= 3 {
		return ""
	}
	return `[|^]`
}

func (d dice) rule() rule {
	a, foldedA := d.word()
	b, foldedB := d.word()
	switch d.IntN(10) {
	case 0:
		return rule{a + pick(d, []string{"-", "/", "_"}) + b, occurs(`[|^]`+spell(foldedA)+`(\^|\|`+gap+`)`+spell(foldedB), false)}
	case 1:
		return rule{`"` + a + " " + b + `"`, occurs(`\|`+spell(foldedA)+`\|`+gap+spell(foldedB)+`\|`, false)}
	case 2:
		has := occurs(`\|`+spell(foldedA)+`\|`, false)
		return rule{"-" + a, func(turn knownTurn, scope string) bool { return !has(turn, scope) }}
	case 3:
		run := []string{pick(d, characters), pick(d, characters), pick(d, characters)}[d.IntN(3):]
		return rule{strings.Join(run, ""), occurs(strings.Join(run, `\|`), false)}
	case 4:
		return pick(d, []rule{
			{"project:shop", func(t knownTurn, _ string) bool { return t.project != "notes" }},
			{`project:"shop"`, func(t knownTurn, _ string) bool { return t.project == "shop" }},
			{"-project:api", func(t knownTurn, _ string) bool { return t.project != "shop-api" }},
		})
	case 5:
		return pick(d, []rule{
			{"is:error", func(t knownTurn, _ string) bool { return t.failed }},
			{"-tool:read", func(t knownTurn, _ string) bool { return t.tool == "" }},
			{"file:x.py", func(t knownTurn, _ string) bool { return t.file == "/p/x.py" }},
			{"after:2026-03-05", func(t knownTurn, _ string) bool { return t.day >= 5 }},
			{"before:2026-03-05", func(t knownTurn, _ string) bool { return t.day < 5 }},
			{"-agent:claude", func(knownTurn, string) bool { return false }},
		})
	}
	return rule{a, occurs(`[|^]`+spell(foldedA)+ending(foldedA), false)}
}

func (d dice) query() (typed string, holds func(knownTurn) bool) {
	var clauses [][]rule
	var pieces []string
	wanted := false
	if d.IntN(8) == 0 {
		pattern := pick(d, []string{`etry\w+`, `back.?user|ace$`, `^go\b`, `d\s+[a-n]`, `CAFÉ`, `試.行`, `(user){2}`})
		clauses, pieces, wanted = [][]rule{{{"", occurs("(?im)"+pattern, true)}}}, []string{"/" + pattern + "/"}, true
	} else {
		for range 1 + d.IntN(3) {
			var clause []rule
			var either []string
			for range 1 + d.IntN(5)/4 {
				r := d.rule()
				// Two projects mean either, which has its own test.
				for strings.HasPrefix(r.typed, "project:") && strings.Contains(strings.Join(pieces, " "), "project:") {
					r = d.rule()
				}
				clause, either = append(clause, r), append(either, r.typed)
				wanted = wanted || r.typed[0] != '-' && !strings.Contains(r.typed, ":")
			}
			clauses, pieces = append(clauses, clause), append(pieces, strings.Join(either, " OR "))
		}
	}
	scope := ""
	typed = strings.Join(pieces, " ")
	if wanted && d.IntN(4) == 0 {
		scope = pick(d, []string{"user", "assistant", "thought", "tool"})
		typed += " in:" + scope
	}
	return typed, func(turn knownTurn) bool {
		return !slices.ContainsFunc(clauses, func(clause []rule) bool {
			return !slices.ContainsFunc(clause, func(r rule) bool { return r.holds(turn, scope) })
		})
	}
}

// Each keystroke builds on what the last one learned, which must change nothing.
func TestTypingGivesWhatPastingDoes(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(7, 0))}
	scripts, _ := d.sessions(40)
	typing, pasting := libraryOf(t, scripts...), libraryOf(t, scripts...)
	for range 150 {
		typed, _ := d.query()
		for end := range typed + " " {
			pasting.Engine = engine.New(engine.Options{Folder: pasting.folder, Marks: pasting.Marks, Searchable: pasting.indexer.Searchable, Closing: t.Context()})
			r := requestAs(typed[:end], query.Options{Strict: len(typed)%2 == 0})
			if got, want := searchWith(t, typing, r).Hits, searchWith(t, pasting, r).Hits; names(got) != names(want) {
				t.Fatalf("%s\n got %s\nwant %s", typed[:end], names(got), names(want))
			}
		}
	}
}

func TestTheIndexAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(3) {
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		scripts, turns := d.sessions(40)
		dir := t.TempDir()
		for i, s := range scripts {
			if i >= 30 {
				s.turns = s.turns[:1]
			}
			s.save(t, dir)
		}
		l := indexed(t, dir)
		// The last sessions have just grown: their new turns are only in memory.
		for _, s := range scripts[30:] {
			s.save(t, dir)
		}
		_, err := l.indexer.Scan(false)
		must(t, err)
		if l.folder.Writer().SaveAt().IsZero() {
			t.Fatal("no turn is left unsaved")
		}

		some := 0
		for range 500 {
			typed, holds := d.query()
			r := request(typed)
			r.Query.Lines = nil // see TestAPastedCommandIsNotExcluded
			r.Query.Newest = d.IntN(4) == 0
			var want, got []string
			for _, turn := range turns {
				if holds(turn) {
					want = append(want, turn.name)
				}
			}
			found, err := l.Engine.Search(t.Context(), r)
			must(t, err)
			got = strings.Fields(names(found.Hits))
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) || found.Total.Turns != len(want) || !found.Total.Exact {
				t.Fatalf("seed %d: %s\n got %v (%d, exact %v)\nwant %v", seed, typed, got, found.Total.Turns, found.Total.Exact, want)
			}
			some += min(1, len(want))
			checkPages(t, l, r, found)
		}
		if some < 200 {
			t.Errorf("only %d queries had hits", some)
		}
	}
}

// checkPages compares a small page, and the results by session, with all the hits.
func checkPages(t *testing.T, l *Library, r engine.Request, all *results.Page) {
	t.Helper()
	r.Offset, r.Limit = len(all.Hits)/2, 3
	page, err := l.Engine.Search(t.Context(), r)
	must(t, err)
	end := min(r.Offset+r.Limit, len(all.Hits))
	if names(page.Hits) != names(all.Hits[r.Offset:end]) || page.More != (end < len(all.Hits)) || page.Total.Turns > all.Total.Turns {
		t.Fatalf("%s: the page at %d is %s of %s", r.Query.Text, r.Offset, names(page.Hits), names(all.Hits))
	}

	r.Offset, r.Limit = 0, 5
	grouped, err := l.Engine.SearchSessions(t.Context(), r)
	must(t, err)
	rest := slices.Clone(all.Hits)
	for _, group := range grouped.Groups {
		own := slices.DeleteFunc(slices.Clone(rest), func(h results.Hit) bool { return h.Session != rest[0].Session })
		shown := own[:min(len(own), 3)]
		if i := slices.IndexFunc(shown[1:], func(h results.Hit) bool { return h.Weak && len(h.Missing) > 0 }); i >= 0 {
			shown = shown[:i+1]
		}
		if names(group.Hits) != names(shown) || group.More != (len(own) > len(shown)) {
			t.Fatalf("%s: a group is %s of %s", r.Query.Text, names(group.Hits), names(own))
		}
		rest = slices.DeleteFunc(rest, func(h results.Hit) bool { return h.Session == group.Session })
	}
	if grouped.More != (len(rest) > 0) {
		t.Fatalf("%s: More is %v with %d hits left", r.Query.Text, grouped.More, len(rest))
	}
}
