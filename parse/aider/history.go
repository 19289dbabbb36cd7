package aider

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
)

const launchPrefix = "# aider chat started at "

// launch is the part of a history that one run of Aider wrote.
type launch struct {
	id      string
	started time.Time
	active  time.Time // when it was last written to, if that is known
	line    int       // of its first line in the file
	span    parse.Span
	cwd     string
	text    string // empty in a listing
}

// maxLaunchLength is how long after its start the file's time is still taken for that
// of the last launch. A later time more likely comes from a checkout or a copy.
const maxLaunchLength = 3 * parse.Day

// readLaunches returns those that are conversations, without their text.
func readLaunches(src *parse.Source) ([]launch, error) {
	text, err := src.Start(parse.MaxLineBytes + 1)
	if len(text) > parse.MaxLineBytes {
		return nil, fmt.Errorf("%w: over the limit of %d MiB for one history", parse.ErrTooLarge, parse.MaxLineBytes>>20)
	}
	var launches []launch
	uses, cwd := map[string]int{}, projectOf(src.Path)
	for start, line := 0, 1; start < len(text); {
		part := text[start : start+launchLength(text[start:])]
		l := launch{id: "aider-undated", started: startOf(part), line: line, span: parse.SpanOf(part, int64(start)), cwd: cwd}
		if !l.started.IsZero() {
			l.id = l.started.Format("aider-20060102150405")
		}
		if uses[l.id]++; uses[l.id] > 1 {
			l.id += fmt.Sprint("-", uses[l.id])
		}
		l.started = parse.InLocalZone(l.started)
		if start, line = start+len(part), line+strings.Count(part, "\n"); start == len(text) && src.From == nil {
			if info, err := os.Stat(src.Path); err == nil && info.ModTime().Sub(l.started) < maxLaunchLength {
				l.active = info.ModTime().UTC().Truncate(time.Second)
			}
		}
		if isConversation(part, !l.started.IsZero()) {
			launches = append(launches, l)
		}
	}
	return launches, err
}

// launchLength returns where the next launch starts.
func launchLength(text string) (length int) {
	for {
		next := strings.Index(text[length:], "\n"+launchPrefix)
		if next < 0 {
			return len(text)
		}
		if length += next + 1; !startOf(text[length:]).IsZero() {
			return length
		}
	}
}

// startOf returns the time in a launch's first line as it is written there, or the zero time.
func startOf(text string) time.Time {
	line, _, _ := strings.Cut(text, "\n")
	written, isHeading := strings.CutPrefix(line, launchPrefix)
	if !isHeading {
		return time.Time{}
	}
	start, _ := time.Parse(time.DateTime, strings.TrimSpace(written))
	return start
}

// isConversation leaves out the many launches in which only commands were typed, or nothing.
// Text without a heading may be any Markdown, so it needs a line that only Aider writes.
func isConversation(text string, hasHeading bool) bool {
	return hasTokenCounts(text) || hasHeading && slices.ContainsFunc(splitBlocks(text, 1), func(b block) bool {
		return b.kind == replyBlock || b.kind == promptBlock && !isCommand(b.text) && b.text != emptyPrompt
	})
}

func list(path string) (sessions []parse.Listed, err error) {
	launches, err := readLaunches(&parse.Source{Path: path})
	for _, l := range launches {
		latest := slices.MaxFunc([]time.Time{l.started, l.active}, time.Time.Compare)
		sessions = append(sessions, parse.NewListed(l.id, l.span.Length, latest, l.span.Sum))
	}
	return sessions, err
}

// launchesByID saves reading a whole file again for each of its launches.
var launchesByID = parse.SharedFile[map[string]launch]{Read: func(src *parse.Source) (map[string]launch, error) {
	launches, err := readLaunches(src)
	byID := make(map[string]launch, len(launches))
	for _, l := range launches {
		byID[l.id] = l
	}
	return byID, err
}}

// loadLaunch returns the one that a source names, without its keys. Broken lines of a dump are reported to b, unless that is nil.
func loadLaunch(src *parse.Source, b *parse.Builder) (l launch, err error) {
	if src.From != nil || src.Key == "" {
		if head, err := src.Head(); err != nil {
			return l, err
		} else if isDump(head) {
			return loadDump(src, b)
		}
	} else if known, _ := launchesByID.Get(src.Path); known[src.Key].id != "" {
		if l, err = known[src.Key].withText(src); err == nil {
			return l, nil
		}
	}
	launches, err := readLaunches(src)
	launches = slices.DeleteFunc(launches, func(l launch) bool { return l.id != cmp.Or(src.Key, l.id) })
	switch {
	case err != nil:
		return l, err
	case len(launches) == 1:
		return launches[0].withText(src)
	case len(launches) > 1:
		return l, fmt.Errorf("this history of Aider holds %d sessions, which are listed only if its name is like %s", len(launches), historyName)
	case src.Key != "":
		return l, fmt.Errorf("the session %s: %w", src.Key, fs.ErrNotExist)
	}
	return launch{}, nil
}

func (l launch) withText(src *parse.Source) (launch, error) {
	text, err := src.At(l.span)
	l.text = withoutKeys(strings.ReplaceAll(text, "\r\n", "\n"))
	return l, err
}
