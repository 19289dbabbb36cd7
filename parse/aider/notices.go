package aider

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"turnlog/parse"
)

const (
	appliedPrefix = "Applied edit to "
	misfitNotice  = "The LLM did not conform to the edit format."
	lintHeading   = "# Fix any errors below, if possible."
	runningPrefix = "## Running: "
)

var (
	questionNotice = regexp.MustCompile(`^[^\n]*\?.* (?:\(Y\)es/\(N\)o\S*.*\]:|\[y\]) *(\w+)$`)
	commitNotice   = regexp.MustCompile(`^Commit ([0-9a-f]{7,40}) (.*)`)
	undoNotice     = regexp.MustCompile(`^Removed: ([0-9a-f]{7,40}) `)
	errorNotice    = regexp.MustCompile(`^(?:litellm\.\w+|\w*(?:Error|Exception)\b.*litellm\.|Model \S+ has hit a token limit)`)
	countNotice    = regexp.MustCompile(`^(?:Tokens: [\d.,]+k? sent|\d+ prompt tokens, )`)
)

// answerOf returns the first letter of the answer to a question, or "" for any other text.
func answerOf(notice string) string {
	if strings.Contains(notice, "]") {
		if match := questionNotice.FindStringSubmatch(notice); match != nil {
			return strings.ToLower(match[1][:1])
		}
	}
	return ""
}

func isYes(answer string) bool { return answer == "y" || answer == "a" }

// readNotices reads the next notice, with those that belong to it.
func (r *reader) readNotices() {
	text := r.rest[0].text
	switch question, length := r.questionAbout(0); {
	case countNotice.MatchString(text):
		r.addCount(r.take(1))
	case strings.HasPrefix(text, appliedPrefix):
		r.addAppliedEdit(r.take(1))
	case text == misfitNotice:
		r.addFailedEdit(r.take(r.runLength()))
	case text == lintHeading || strings.HasPrefix(text, runningPrefix):
		r.addLint(r.take(r.runLength()))
	case commitNotice.MatchString(text):
		r.addCommit(r.take(1))
	case errorNotice.MatchString(text):
		r.b.AddError(r.take(1), "error", text)
		r.b.Working = false
	case strings.HasPrefix(text, "^C") && r.b.Working:
		r.b.AddNotice(r.take(1), "interrupted", "")
		r.b.Working = false
	case strings.HasPrefix(question, "Run shell command"):
		r.addShell(r.take(length), text, answerOf(question))
	case strings.HasPrefix(question, "Create new file"):
		r.newFiles[text] = isYes(answerOf(question))
		r.addRemarks(length)
	default:
		r.addRemarks(r.runLength())
	}
}

// questionAbout returns the question whose subject is the notice at this place, if any, and how many blocks the two take.
func (r *reader) questionAbout(at int) (question string, length int) {
	if answerOf(r.rest[at].text) != "" {
		return "", 0
	}
	for i, next := range r.rest[at+1:] {
		if next.kind == replyBlock || answerOf(next.text) == "" {
			break
		}
		if next.kind == noticeBlock { // an answer that was given for a whole group is written as a prompt first
			return next.text, i + 2
		}
	}
	return "", 0
}

// runLength counts the notices up to the next one that has a rule of its own.
func (r *reader) runLength() (length int) {
	isLint := r.rest[0].text == lintHeading || strings.HasPrefix(r.rest[0].text, runningPrefix)
	for length = 1; length < len(r.rest) && r.rest[length].kind == noticeBlock; length++ {
		text := r.rest[length].text
		if question, _ := r.questionAbout(length); parse.HasAnyPrefix(question, "Run shell command", "Create new file") ||
			parse.HasAnyPrefix(text, appliedPrefix, misfitNotice, lintHeading, "^C") || !isLint && strings.HasPrefix(text, runningPrefix) ||
			countNotice.MatchString(text) || commitNotice.MatchString(text) || errorNotice.MatchString(text) || isLint && answerOf(text) != "" {
			break
		}
	}
	return length
}

var (
	modelNotice  = regexp.MustCompile(`^(Model|Models|Main model|Editor model): ([^\s,]+)`)
	commandLine  = regexp.MustCompile(`^(?:.*[/\\])?(?:aider(?:\.exe)?|__main__\.py) `)
	scriptOption = regexp.MustCompile(` (?:-m|-f|--msg|--message|--message-file)[ =]`)
	yesOption    = regexp.MustCompile(` --yes(?:-always)?(?: |$)`)
)

// addRemarks adds notices as one item. They are shown if they answer a command of Aider's own.
func (r *reader) addRemarks(count int) {
	for _, notice := range r.rest[:count] {
		r.learnFrom(notice.text)
	}
	remarks := r.take(count)
	if strings.TrimSpace(remarks.text) == "" {
		return
	}
	item := r.b.AddMeta(remarks, "aider", strings.Trim(remarks.text, "\n")).Item()
	if r.prompt.Exists() && r.reply == "" {
		switch prompt := r.prompt.Item(); {
		case strings.HasPrefix(prompt.Command, "git ") && strings.HasPrefix(prompt.Content, "/git"):
			item.Name, item.Origin, item.Notice = "output", parse.FromCommand, true
		case prompt.Origin == parse.FromCommand:
			item.Notice = prompt.Command == ""
		}
	}
}

func (r *reader) learnFrom(notice string) {
	if match := modelNotice.FindStringSubmatch(notice); match != nil && match[1] == "Editor model" {
		r.editorModel = match[2]
	} else if match != nil {
		r.model = match[2]
	} else if match := undoNotice.FindStringSubmatch(notice); match != nil {
		for _, call := range r.committed[match[1]] {
			parse.MarkEdits(call.Item().Edits, parse.EditUndone)
		}
	} else if path, creates := strings.CutPrefix(notice, "Creating empty file "); creates {
		r.newFiles[path] = true
	} else if !r.prompt.Exists() && commandLine.MatchString(notice) {
		r.b.Scripted, r.b.AutoApproves = scriptOption.MatchString(notice), yesOption.MatchString(notice)
	}
}

var tokenCount = regexp.MustCompile(`(\d[\d.,]*)(k?) (sent|prompt tokens|cache write|cache hit|received|completion tokens)`)

// addCount takes the cache's parts out of what was sent only where they fit, since that depends on the provider.
func (r *reader) addCount(notice block) {
	usage := &parse.Usage{}
	for _, match := range tokenCount.FindAllStringSubmatch(notice.text, -1) {
		number, err := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
		if match[2] == "k" {
			number *= 1000
		}
		if err != nil || number > math.MaxInt32 {
			continue
		}
		switch count := new(int64(math.Round(number))); match[3] {
		case "sent", "prompt tokens":
			usage.Input = count
		case "cache write":
			usage.CacheWrite = count
		case "cache hit":
			usage.Cached = count
		default:
			usage.Output = count
		}
	}
	for _, part := range []*int64{usage.CacheWrite, usage.Cached} {
		if part != nil && usage.Input != nil && *part <= *usage.Input {
			usage.Input = parse.SubtractCount(usage.Input, part)
		}
	}
	item := notice.Item(parse.TokenCount, "")
	item.Usage, item.Model, item.ResponseID = usage, r.currentModel(), fmt.Sprint(r.fingerprint(r.reply), "/", r.b.Len())
	r.b.Add(item)
}

// addCall adds a call that is over, with its output if there is any.
func (r *reader) addCall(call parse.Item, name, output string) parse.Ref {
	call.Name, call.CallID = name, fmt.Sprint(r.b.Copy.Of, "/", r.b.Len())
	added := r.b.Add(call)
	if output != "" {
		r.b.Add(parse.Item{Type: parse.ToolOutput, Content: output, CallID: call.CallID, Line: call.Line, Raw: call.Raw})
	}
	return added
}

// addShell adds commands that the model suggested. Aider saves neither their output nor their exit code.
func (r *reader) addShell(from block, padded, answer string) {
	lines := strings.Split(padded, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	call, output := from.Item(parse.ToolCall, strings.Join(lines, "\n")), ""
	if call.Command, call.Failed = call.Content, !isYes(answer); call.Failed {
		output = "Not run: the answer was no."
	}
	r.addCall(call, "shell", output)
}

// addLint adds the report of each linter that Aider ran after an edit. Only one that found something is written.
func (r *reader) addLint(report block) {
	before, reports, found := strings.Cut("\n"+report.text, "\n"+runningPrefix)
	if !found {
		reports = "\n" + strings.Replace(before, lintHeading, "", 1)
	}
	for one := range strings.SplitSeq(reports, "\n"+runningPrefix) {
		command, output, _ := strings.Cut(one, "\n")
		call := block{line: report.line, source: runningPrefix + one}.Item(parse.ToolCall, command)
		call.Command, call.Origin, call.Failed = command, parse.FromClient, true
		r.addCall(call, "lint", strings.Trim(output, "\n"))
	}
}

func (r *reader) addCommit(notice block) {
	match := commitNotice.FindStringSubmatch(notice.text)
	r.committed[match[1]], r.uncommitted = r.uncommitted, nil
	call := notice.Item(parse.ToolCall, match[2])
	call.Origin, call.Subject, call.Commits = parse.FromClient, parse.Subject(match[2]), []parse.Commit{{Hash: match[1], Subject: match[2]}}
	r.addCall(call, "commit", "")
}
