package claude

import (
	"bytes"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

// fixtures returns the demo's transcripts whose paths match the patterns.
func fixtures(t testing.TB, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join("..", "..", "testdata", "claude", "projects", filepath.FromSlash(pattern)))
		if len(found) == 0 {
			t.Fatalf("no fixture matches %s", pattern)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestFixturesHaveNoUnknownRecords(t *testing.T) {
	for _, path := range fixtures(t, "*/*.jsonl", "*/*/subagents/*.jsonl") {
		parsetest.Equal(t, path+", unknown records", parsetest.Read(t, Format, path).Unknown, nil)
	}
}

func TestDemoSessions(t *testing.T) {
	paths := fixtures(t, "*rain-gauge/*.jsonl", "*rain-gauge/*/subagents/*.jsonl", "*recipe-box/*.jsonl", "*trail-map/*.jsonl")
	rain, agent := parsetest.Read(t, Format, paths[0]), parsetest.Read(t, Format, paths[1])
	parsetest.Equal(t, "title", rain.Title, "Fix evening rain counted on the wrong day")
	calls := parsetest.Items(rain, parse.ToolCall)
	parsetest.Equal(t, "failing test", calls[3].ExitCode, new(101))
	parsetest.Equal(t, "links", []string{calls[len(calls)-1].Child, agent.Parent}, []string{agent.ID, rain.ID})

	chart, err := (&parse.Source{Path: paths[0]}).Inline(parsetest.Items(rain, parse.User)[0].Images[0])
	if err != nil {
		t.Fatal(err)
	}
	data, err := chart.Bytes()
	if err == nil {
		_, err = png.Decode(bytes.NewReader(data))
	}
	parsetest.Equal(t, "decoding the chart", err, nil)

	parsetest.Equal(t, "rewound", parsetest.Read(t, Format, paths[2]).Turns[1].Withdrawn, true)
	parsetest.Equal(t, "wait", parsetest.Read(t, Format, paths[3]).Pending[0].Reason, "Delete the stale tiles and render them again")
}

func TestImageStaysInALongLine(t *testing.T) {
	data := strings.Repeat("QUJD", 1<<19)
	image := obj{"type": "image", "source": obj{"type": "base64", "media_type": "image/png", "data": data}}
	path := parsetest.Write(t, t.TempDir(), "s.jsonl", transcript(
		result("c", []obj{image}).with("toolUseResult", obj{"file": obj{"base64": data}}), user([]obj{image}),
	))
	s := parsetest.Read(t, Format, path)
	for _, kind := range []parse.Type{parse.ToolOutput, parse.User} {
		images := parsetest.Items(s, kind)[0].Images
		if len(images) != 1 || images[0].Data != "" {
			t.Fatalf("%s: want one image, kept as a span", kind)
		}
		if inline, err := (&parse.Source{Path: path}).Inline(images[0]); err != nil || inline.Data != data {
			t.Errorf("%s: the span does not hold the image (%v)", kind, err)
		}
	}
}

func TestBrokenLineCostsOnlyItself(t *testing.T) {
	s := readRecords(t, user("a"), nil, user("b"), reply("B").with("timestamp", timeOf(0)))
	parsetest.Equal(t, "story, in file order", story(s), []string{"user: a", "user: b", "assistant: B"})
	parsetest.Equal(t, "errors", []int{len(s.Errors), s.Errors[0].Line}, []int{1, 2})
}

func FuzzRead(f *testing.F) {
	rare := parsetest.Write(f, f.TempDir(), "rare.jsonl", transcript(
		queued("enqueue").with("content", "also"), queued("remove"), use("t", "Task", obj{"prompt": "p"}),
		sidechain(user("p"), nil), persisted("/x/out.txt"), system("api_error").with("error", obj{"status": 500}),
		use("u", "TaskUpdate", obj{"taskId": "1", "status": "deleted"}), result("u", "ok"),
	))
	parsetest.Fuzz(f, Format, append(fixtures(f, "*/*.jsonl", "*/*/subagents/*.jsonl"), rare)...)
}

// BenchmarkRead reads a session that is mostly tool output, written twice as
// the client does.
func BenchmarkRead(b *testing.B) {
	output := strings.Repeat("src/cart.js:12:\treturn items.map(item => \"total: \" + item.price)\n", 100)
	usage := obj{"input_tokens": 10, "output_tokens": 90}
	var records []obj
	for turn := range 500 {
		id := fmt.Sprint("call", turn)
		records = append(records,
			user("Where is the total computed?"),
			bash(id, "grep -rn total src").inMessage("usage", usage),
			result(id, output).with("toolUseResult", obj{"stdout": output}),
			reply("In the cart, "+id).inMessage("usage", usage),
		)
	}
	text := transcript(records...)
	path := parsetest.Write(b, b.TempDir(), sessionID+".jsonl", text)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parse.Read(Format, &parse.Source{Path: path}); err != nil {
			b.Fatal(err)
		}
	}
}
