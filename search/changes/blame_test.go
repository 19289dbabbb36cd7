package changes_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

const cart = "/w/shop/src/cart.js"

var (
	inShop = changes.Tree{Path: cart, Root: "/w/shop"}
	total  = text("function total(items) {", "  return items.reduce((sum, item) => sum + item.price, 0);", "}")
	coupon = text("function applyCoupon(cart, code) {", "  cart.discount = lookUpCoupon(code).percent;", "}")
)

// authors gives the prompt of each line: "-" for none, and with "?" if the line may be older.
func authors(blame *changes.Blame) string {
	var all []string
	for _, line := range blame.Lines {
		switch {
		case line.By == nil:
			all = append(all, "-")
		case line.Rewritten:
			all = append(all, line.By.Prompt+"?")
		default:
			all = append(all, line.By.Prompt)
		}
	}
	return strings.Join(all, " ")
}

func TestWhoWroteALine(t *testing.T) {
	creates := []Edit{{After: total}}
	indented := strings.ReplaceAll(total, "  ", "\t\t")
	for name, c := range map[string]struct {
		format     Format
		turns      [][]Edit // by the prompts a, b, c
		file, want string
	}{
		"context is not authored":     {Claude, [][]Edit{{{Before: total, After: total + coupon}}}, total + coupon, "- - - a a a"},
		"moved and re-indented":       {Codex, [][]Edit{creates, {{Before: total, After: total + coupon}}}, coupon + "// mine\n" + indented, "b b b - a a a"},
		"saved with a BOM and CRLF":   {Codex, [][]Edit{creates}, "\uFEFF" + strings.ReplaceAll(total, "\n", "\r\n"), "a a a"},
		"an agent re-indents":         {Codex, [][]Edit{creates, {{Before: total, After: indented}}}, indented, "a a a"},
		"an agent moves":              {Claude, [][]Edit{creates, {{Before: total + coupon, After: coupon}, {Before: coupon, After: coupon + total}}}, coupon + total, "- - - a a a"},
		"failed and waiting edits":    {Codex, [][]Edit{{{After: total, Failed: true}}, {{Before: total, After: total + coupon, Waiting: true}}}, total + coupon, "- - - - - -"},
		"the latest edit wins":        {Claude, [][]Edit{creates, {{Before: total + coupon, After: coupon}}, {{Before: coupon, After: total + coupon}}}, total + coupon, "c c c - - -"},
		"a reverted edit":             {Claude, [][]Edit{creates, {{Before: total, After: strings.Replace(total, "price", "cost", 1)}}}, total, "a a a"},
		"a brace alone":               {Claude, [][]Edit{creates}, text("if (mine) {", "  return mine;", "}"), "- - -"},
		"a line changed by hand":      {Codex, [][]Edit{creates}, strings.Replace(total, "0);", "0); // cents", 1), "a - a"},
		"a rewrite with its diff":     {Claude, [][]Edit{{{Before: total, After: coupon + total, Whole: true}}}, coupon + total, "a a a - - -"},
		"a rewrite without":           {Claude, [][]Edit{creates, {{Before: total, After: coupon + total, Whole: true, Terse: true}}}, coupon + total, "b? b? b? a a a"},
		"created over itself":         {Codex, [][]Edit{creates, {{After: coupon + total}}}, coupon + total, "b? b? b? a a a"},
		"deleted to be written anew":  {Codex, [][]Edit{creates, {{Before: total}, {After: coupon + total}}}, coupon + total, "b? b? b? a a a"},
		"deleted, and later restored": {Codex, [][]Edit{creates, {{Before: total}}, creates}, total, "c c c"},
		"part of a line":              {VSCode, [][]Edit{creates, {{Before: "item.cost", After: "item.price"}}}, total, "a b a"},
		"an empty file":               {Claude, [][]Edit{creates}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := Session{ID: "s", Cwd: "/w/shop"}
			for i, edits := range c.turns {
				turn := Turn{Minute: i, Prompt: "abc"[i : i+1]}
				for _, edit := range edits {
					edit.Path = cart
					turn.Edits = append(turn.Edits, edit)
				}
				s.Turns = append(s.Turns, turn)
			}
			log := readLog(t, Index(t, Save(t, t.TempDir(), c.format, s)))
			if got := authors(blameFile(t, log, inShop, c.file)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhichFileIsMeant(t *testing.T) {
	boilerplate := text("// Copyright the authors, under the usual licence.", `import { useState } from "react";`, `"use strict";`)
	licence := text("Permission is hereby granted, free of charge,", "to any person obtaining a copy of this software.")
	blog := []Edit{{Path: "src/cart.js", After: boilerplate + coupon}, {Path: "LICENSE", After: licence}, {Path: "post.js", After: "a\n"}, {Path: "feed.js", After: "a\n"}}
	log := readLog(t, Index(t, Save(t, t.TempDir(), Codex,
		does("a", `C:\Code\shop`, 1, Edit{Path: `src\cart.js`, After: total}, Edit{Path: "tiny.js", After: "let retries = 3;\n"}),
		does("blog", "/w/blog", 2, blog...))))

	// blame asks as the command does, in a tree that has only these other files.
	blame := func(tree changes.Tree, content string, others ...string) *changes.Blame {
		for _, candidate := range log.PathsToCheck(tree) {
			if !strings.Contains(fmt.Sprint(others), candidate) {
				tree.Missing = append(tree.Missing, candidate)
			}
		}
		return blameFile(t, log, tree, content)
	}
	in := func(root, name string) changes.Tree { return changes.Tree{Path: root + "/" + name, Root: root} }
	worktree := in("/w/fix", "tiny.js")
	worktree.Checkouts = []string{`c:\code\shop`}
	for name, c := range map[string]struct {
		blame *changes.Blame
		want  string
	}{
		"a checkout of the same name":  {blame(in("/w/shop", "tiny.js"), "let retries = 3;\n"), "a"},
		"a checkout of another name":   {blame(in("/w/clone", "src/cart.js"), boilerplate+total), "- - - a a a"},
		"outside any repository":       {blame(changes.Tree{Path: "/tmp/cart.js"}, total), "a a a"},
		"too little to tell by":        {blame(in("/w/fix", "tiny.js"), "let retries = 3;\n"), "-"},
		"a worktree that Git knows of": {blame(worktree, "let retries = 3;\n"), "a"},
		"only boilerplate in common":   {blame(in("/w/wiki", "src/cart.js"), boilerplate+"let pages = loadPages();\n", "/w/wiki/post.js", "/w/wiki/feed.js"), "- - - -"},
		"the licence of a stranger":    {blame(in("/w/wiki", "LICENSE"), licence), "- -"},
		"the licence of a clone":       {blame(in("/w/wiki", "LICENSE"), licence, "/w/wiki/post.js", "/w/wiki/feed.js"), "blog blog"},
		"a namesake in the project":    {blame(in("/w/blog", "test/cart.js"), coupon, "/w/blog/src/cart.js"), "- - -"},
		"renamed by hand":              {blame(in("/w/blog", "lib/basket.js"), coupon), "blog blog blog"},
	} {
		if got := authors(c.blame); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	want(t, "unrelated", blame(in("/else/blog", "LICENSE"), licence).Unrelated, "/w/blog/LICENSE")
}

func TestAProjectsOwnEditBeatsALookalike(t *testing.T) {
	log := readLog(t, Index(t, Save(t, t.TempDir(), Codex,
		does("own", "/w/shop", 1, Edit{Path: "src/cart.js", After: total}),
		does("later", "/w/copy", 2, Edit{Path: "src/cart.js", After: total + coupon}))))
	want(t, "authors", []string{authors(blameFile(t, log, inShop, total+coupon))}, "own own own later later later")
}

func TestPastedLines(t *testing.T) {
	rewound := does("a", "/w/shop", 1, Edit{Path: cart, After: total})
	rewound.Turns = append(rewound.Turns,
		Turn{Minute: 2, Prompt: "b", Rewound: true, Edits: []Edit{{Path: cart, Before: total, After: total + coupon}}}, Turn{Minute: 3, Prompt: "instead"})
	reindent := does("c", "/w/shop", 4, Edit{Path: cart, Before: total, After: strings.ReplaceAll(total, "  ", "\t")})
	log := readLog(t, Index(t, Save(t, t.TempDir(), Claude, rewound, reindent)))
	for pasted, wanted := range map[string]string{
		"return items.reduce((sum, item) => sum + item.price, 0);": "a",
		"cart.discount = lookUpCoupon(code).percent;\n}":           "b b",
		"}":                     "-",
		"let nobodyWrote = it;": "-",
	} {
		blame, err := log.BlamePasted(t.Context(), log.History(cart), strings.Split(pasted, "\n"))
		must(t, err)
		if got := authors(blame); got != wanted {
			t.Errorf("%q: got %q, want %q", pasted, got, wanted)
		} else if by := blame.Lines[0].By; by != nil && by.Withdrawn != (by.Prompt == "b") {
			t.Errorf("%q: rewound is %v", pasted, by.Withdrawn)
		}
	}
}

func TestLongTextIsRefused(t *testing.T) {
	for _, long := range []string{strings.Repeat("x", changes.MaxTextBytes+1), strings.Repeat("\n", changes.MaxTextLines+1)} {
		if _, err := changes.SplitLines(long); !errors.Is(err, changes.ErrTooLong) {
			t.Errorf("%d bytes: %v", len(long), err)
		}
	}
}
