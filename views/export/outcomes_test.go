package export

import (
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/mask"
)

func TestOutcomesAreMaskedAndLeftOutWithTheirCalls(t *testing.T) {
	const secret = "ghp_" + "Zq8Xr2Lm9Tv4Wb7Nc1Kd5Hf3Js6Pg0Ya2UeB"
	s := &parse.Session{ID: "s1", Turns: []parse.Turn{
		{ID: 1, Items: []parse.Item{{Type: parse.User, Content: "Ship it"}, {
			Type: parse.ToolCall, Command: "./release.sh", Commits: []parse.Commit{{Hash: "9f3c2ab", Subject: "Use " + secret}},
			PullRequests: []parse.PullRequest{{URL: "https://github.com/dev/shop/pull/42", Title: "Use " + secret}},
		}}},
		{ID: 2, Items: []parse.Item{{Type: parse.User, Content: "Thanks"}}},
	}}
	s.Outcomes = parse.OutcomesOf(s.Turns)
	for _, test := range []struct {
		choice Choice
		hashes int
	}{{Choice{Toggles: everything}, 2}, {Choice{}, 0}, {Choice{Toggles: everything, Turns: Between(2, 2), Header: true}, 0}} {
		d, err := Prepare(s, test.choice, mask.Secrets{})
		var out strings.Builder
		if err != nil || JSON(&out, d) != nil || strings.Contains(out.String(), secret) || strings.Count(out.String(), "9f3c2ab") != test.hashes {
			t.Errorf("%+v: %v\n%s", test.choice, err, &out)
		}
	}
	if s.Commits[0].Subject != "Use "+secret {
		t.Error("the session itself was masked")
	}
}
