package aider

import (
	"regexp"
	"strings"

	"turnlog/parse"
)

const (
	appliedPrefix = "Applied edit to "
	badEditNotice = "The LLM did not conform to the edit format."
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
	case text == badEditNotice:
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
		r.addNotices(length)
	default:
		r.addNotices(r.runLength())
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
			parse.HasAnyPrefix(text, appliedPrefix, badEditNotice, lintHeading, "^C") || !isLint && strings.HasPrefix(text, runningPrefix) ||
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

// addNotices adds notices as one item. They are shown if they answer a command of Aider's own.
func (r *reader) addNotices(count int) {
	for _, notice := range r.rest[:count] {
		r.noteSettings(notice.text)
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

func (r *reader) noteSettings(notice string) {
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
