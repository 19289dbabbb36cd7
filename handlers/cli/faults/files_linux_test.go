package faults

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"

	"turnlog/handlers/cli/clitest"
	"turnlog/parse"
)

const project = ".claude/projects/-home-dev-odd/"

// prompt is a line of a Claude Code transcript. Its text must need no escaping.
func prompt(session, text string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":"/home/dev/odd","timestamp":"2026-02-01T10:00:00Z","uuid":"u%d",`+
		`"message":{"role":"user","content":"%s"}}`+"\n", session, len(text), text)
}

// writeRepeated makes a small .zst file that unpacks to a start, a piece many times over, and an end.
func (m *machine) writeRepeated(name, start, piece string, times int, end string) string {
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	clitest.Must(m.t, err)
	frame := func(text string) []byte { return packer.EncodeAll([]byte(text), nil) }
	return m.Write(name, string(frame(start))+string(bytes.Repeat(frame(piece), times))+string(frame(end)))
}

// expectSkipped checks that doctor and the page give each file with its reason.
func (m *machine) expectSkipped(server *clitest.Server, reasons map[string]string) {
	m.t.Helper()
	doctor, settings := m.mustRun("doctor"), html.UnescapeString(page(m.t, server, "/settings"))
	for path, reason := range reasons {
		for where, text := range map[string]string{"doctor": doctor, "the settings page": settings} {
			_, after, _ := strings.Cut(text, path)
			entry, _, _ := strings.Cut(after, m.Dir)
			contains(m.t, where+" on "+filepath.Base(path), entry, reason)
		}
	}
	contains(m.t, "the first page", page(m.t, server, "/"), fmt.Sprint(len(reasons), " file"), "could not be read")
}

func TestARootVanishesAndReturns(t *testing.T) {
	t.Parallel()
	m := newMachine(t, 2e5)
	server := m.serve().Indexed()
	clitest.Must(t, os.Rename(m.Path(extraRoot), m.Path("away")))
	awaitHits(t, server, "laptop", 0)
	contains(t, "doctor", m.mustRun("doctor"), m.Path(extraRoot), "there is no such folder")
	contains(t, "the settings page", page(t, server, "/settings"), m.Path(extraRoot), `class="note warning"`)
	m.expectWhole(server, m.fresh())

	m.Add("away", clitest.Transcript{ID: "meanwhile", Prompts: []string{"The laptop again"}})
	clitest.Must(t, os.Rename(m.Path("away"), m.Path(extraRoot)))
	awaitHits(t, server, "laptop", 2)
	m.expectWhole(server, m.fresh())
}

func TestFilesThatCannotBeRead(t *testing.T) {
	t.Parallel()
	m, unprivileged := newMachine(t, 2e5), withoutPrivilege(t)
	locked := m.Write(project+"locked.jsonl", prompt("locked", "a locked quince"))
	lockedFolder := filepath.Dir(m.Write(".claude/projects/-home-dev-locked/inside.jsonl", prompt("inside", "a quince inside")))
	pipe, loop := m.Path(project+"x.jsonl"), m.Path(project+"loop.jsonl")
	for _, err := range []error{
		os.Chmod(locked, 0), os.Chmod(lockedFolder, 0), syscall.Mkfifo(pipe, 0o600),
		os.Symlink(loop, loop), os.Symlink("..", m.Path(project+"up")),
	} {
		clitest.Must(t, err)
	}
	defer os.Chmod(lockedFolder, 0o700)
	skipped := map[string]string{locked: "permission denied", lockedFolder: "permission denied", pipe: "not a regular file", loop: "leads nowhere"}
	if !clitest.Racing() { // under which unpacking so much takes minutes
		bomb := m.writeRepeated(project+"bomb.jsonl.zst", prompt("bomb", "quince"), strings.Repeat("a", 1<<20), parse.MaxTranscriptBytes>>20+1, "")
		skipped[bomb] = "too large"
	}
	deep := m.Write(project+"deep.jsonl", prompt("deep", "a quince before")+
		`{"type":"user","message":`+strings.Repeat("[", 100_000)+strings.Repeat("]", 100_000)+"}\n"+prompt("deep", "and a quince after"))

	server := m.serve(unprivileged, withMemory(1<<30)).Indexed()
	m.expectSkipped(server, skipped)
	contains(t, "doctor", m.mustRun("doctor"), deep, "line 2: JSON nested")
	contains(t, "the session", page(t, server, "/s/deep"), "JSON nested", "a quince before", "a quince after")
	m.expectWhole(server, m.fresh(unprivileged, withMemory(1<<30)))

	clitest.Must(t, os.Chmod(locked, 0o600))
	clitest.Must(t, os.Chmod(lockedFolder, 0o700))
	awaitHits(t, server, "quince", 5)
	m.expectWhole(server, m.fresh(withMemory(1<<30)))
}

func TestTextThatIsSlowToRender(t *testing.T) {
	t.Parallel()
	m := newMachine(t, 2e5)
	n := scaled(5_000, 50_000, 500_000)
	var texts []string
	for _, piece := range []string{"[", "> ", "*a _", "[a](", "- ", "<a ", "`a``", "|a", "![", "\\\\"} {
		texts = append(texts, strings.Repeat(piece, n))
	}
	texts = append(texts, strings.Repeat("|a", n/50)+`\n`+strings.Repeat("|-", n/50)+strings.Repeat(`\n|b`, n/50))
	for _, language := range []string{"js", "html", "bash", "cpp", "yaml", "ruby", "markdown"} {
		texts = append(texts, "```"+language+`\n`+strings.Repeat(`a<(/'${ `, n/8)+`\n`+"```")
	}
	for i, text := range texts {
		id := fmt.Sprint("slow", i)
		m.Write(project+id+".jsonl", prompt(id, "Go on")+fmt.Sprintf(`{"type":"assistant","sessionId":%q,"uuid":"a","parentUuid":"u5",`+
			`"message":{"role":"assistant","content":[{"type":"text","text":"%s\n\nthe last words"}]}}`+"\n", id, text))
	}
	server := m.serve(withMemory(1 << 30)).Indexed()
	for i := range texts {
		address, what := fmt.Sprint("/s/slow", i), fmt.Sprintf("%.12q", texts[i])
		contains(t, what, page(t, server, address+"/1?at=2&full=1"), address+"/1/2?as=")
		contains(t, what+" as text", page(t, server, address+"/1/2?as=text"), "the last words")
	}
	m.expectWhole(server, m.fresh())
}

func skipIfRacing(t *testing.T) {
	if clitest.Racing() {
		t.Skip("the race detector's own memory would count towards the cap")
	}
}

const filler = "Lorem ipsum dolor sit amet, the quick brown fox\\n"

// writeLongLine writes a session whose second line has about so many bytes.
func (m *machine) writeLongLine(id, filler string, size int) string {
	start, end, _ := strings.Cut(prompt(id, "\x00 zqend"), "\x00")
	piece := strings.Repeat(filler, 20_000)
	return m.writeRepeated(project+id+".jsonl.zst", prompt(id, "Here it comes")+start, piece, size/len(piece), end)
}

func TestALongLineIsReadUnderACap(t *testing.T) {
	t.Parallel()
	skipIfRacing(t)
	m, capped := newMachine(t, 2e5), withMemory(2e9)
	m.writeLongLine("long", scaled("", filler, "é è "), 70e6) // accents take the most memory, but time too
	server := m.serve(capped).Indexed()
	awaitHits(t, server, "zqend", 1)
	if size := len(page(t, server, "/s/long/2")); size > 1e6 {
		t.Errorf("its page has %d bytes", size)
	}
	raw := server.Open("GET", "/s/long/2/1?as=raw", "")
	defer raw.Body.Close()
	if size, err := io.Copy(io.Discard, raw.Body); size < 69e6 || err != nil {
		t.Errorf("its raw JSON has %d bytes (%v)", size, err)
	}
	m.expectWhole(server, m.fresh(capped))
}

func TestATurnOfCountlessWordsIsReadUnderACap(t *testing.T) {
	t.Parallel()
	skipIfRacing(t)
	m, capped, d := newMachine(t, 2e5), withMemory(scaled[int64](0, 600e6, 2e9)), dice()
	var hashes []byte
	for range scaled(0, 400_000, 4_000_000) {
		hashes = fmt.Appendf(hashes, "%016x ", d.Uint64())
	}
	m.Write(project+"hashes.jsonl", prompt("hashes", "Here they come")+prompt("hashes", string(hashes)+"zqend"))
	server := m.serve(capped).Indexed()
	awaitHits(t, server, string(hashes[:17])+"zqend", 1)
	m.expectWhole(server, m.fresh(capped))
}

func TestFilesTooLargeForTheMemoryAreSkipped(t *testing.T) {
	t.Parallel()
	skipIfRacing(t)
	m, capped := newMachine(t, 2e5), withMemory(scaled[int64](0, 600e6, 2e9))
	// With no id of its own, a prompt that is repeated counts each time.
	unnamed := strings.Replace(prompt("much", strings.Repeat(filler, 20_000)), `"uuid"`, `"other"`, 1)
	skipped := map[string]string{
		m.writeLongLine("long", filler, scaled[int](0, 100e6, parse.MaxLineBytes-1000)):                                                           "memory",
		m.writeRepeated(project+"many.jsonl.zst", prompt("many", "quince"), strings.Repeat(`{"type":"x"}`+"\n", 1000), parse.MaxLines/1000-1, ""): "memory",
		m.writeRepeated(project+"much.jsonl.zst", prompt("much", "quince"), unnamed, scaled(0, 200, 4000), ""):                                    "memory",
	}
	server := m.serve(capped).Indexed()
	m.expectSkipped(server, skipped)
	m.expectWhole(server, m.fresh(capped))
}
