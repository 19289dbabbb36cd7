package parse_test

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func TestIsUUID(t *testing.T) {
	for id, want := range map[string]bool{
		"0199aB22-f85c-7951-866e-eb77d99cfe1f": true,
		"0199ab22-f85c-7951-866e-eb77d99cfe1":  false,
		"0199ab22f-85c-7951-866e-eb77d99cfe1f": false,
		"../9ab22-f85c-7951-866e-eb77d99cfe1f": false,
	} {
		parsetest.Equal(t, id, parse.IsUUID(id), want)
	}
}

func TestTagged(t *testing.T) {
	const text = "x <a>one</a> two</a> y"
	parsetest.Equal(t, "insides", []string{parse.Tagged(text, "a"), parse.TaggedToLast(text, "a"), parse.Tagged(text, "b")}, []string{"one", "one</a> two", ""})
}

func TestJoinPresentLeavesItsPartsAlone(t *testing.T) {
	parts := []string{"", "a", "", "b"}
	parsetest.Equal(t, "joined", parse.JoinPresent(", ", parts...), "a, b")
	parsetest.Equal(t, "parts", parts, []string{"", "a", "", "b"})
}
