package shell

import "strings"

// Lines past these limits are no commands that a person or a model wrote. The rest of such a line is not read.
const (
	maxDepth    = 8
	maxCommands = 2000
	maxWords    = 2000
)

// Split returns the commands of a line in the order in which they run. Their strings may point into the line.
func Split(line string) []Command {
	s := splitter{text: line, commands: new([]Command)}
	s.list(Then)
	return *s.commands
}

// splitter reads a line, a script inside it, or a $(…).
type splitter struct {
	text     string // what is left
	commands *[]Command
	depth    int

	captured, repeated bool
	current            Command
	words              []string
	// heredocs are those that were opened on this line, whose text starts on the next.
	heredocs []heredoc
}

type heredoc struct {
	delimiter string
	command   int // its place in commands, or -1 while that command is still being read
}

// list reads commands up to the end of the text, or of the $(…).
func (s *splitter) list(joined Operator) {
	s.current.Joined = joined
	for parens := 0; s.text != "" && len(*s.commands) < maxCommands; {
		switch {
		case s.skip(" ", "\t", "\r", "\\\n", "\\\r\n", "`\n", "`\r\n"):
		case s.skip("\n"):
			s.endCommand(Then)
			s.readHeredocs()
		case s.text[0] == '#':
			s.text = s.text[indexOrEnd(s.text, "\n"):]
		case s.skip("&&"):
			s.endCommand(And)
		case s.skip("||"):
			s.endCommand(Or)
		case s.skip("|&", "|"):
			s.endCommand(Pipe)
		case s.redirection():
		case s.skip(";", "&"):
			s.endCommand(Then)
		case s.skip("("):
			parens++
			s.endCommand(Then)
		case s.skip(")"):
			if s.endCommand(Then); parens == 0 && s.captured {
				return
			}
			parens = max(0, parens-1)
		default:
			if word := s.word(); len(s.words) < maxWords {
				s.words = append(s.words, word)
			}
		}
	}
	s.endCommand(Then)
}

// skip passes over the first of the prefixes that the text starts with.
func (s *splitter) skip(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s.text != "" && s.text[0] == prefix[0] && strings.HasPrefix(s.text, prefix) {
			s.text = s.text[len(prefix):]
			return true
		}
	}
	return false
}

func indexOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}

// endCommand adds the command that has been read. With none, as after "&&" at the end of a line, the operator before it still holds.
func (s *splitter) endCommand(next Operator) {
	if len(s.words) == 0 && next == Then {
		return
	}
	before := len(*s.commands)
	s.add(s.current, s.words)
	for i := range s.heredocs {
		if h := &s.heredocs[i]; h.command < 0 && len(*s.commands) > before {
			h.command = before
		}
	}
	s.current, s.words = Command{Joined: next}, nil
}

// inner returns a splitter for a script or a $(…) within this text.
func (s *splitter) inner(text string) *splitter {
	return &splitter{text: text, commands: s.commands, depth: s.depth + 1, repeated: s.repeated}
}

// redirection reads one, if the text starts with it.
func (s *splitter) redirection() bool {
	rest := s.text
	if len(rest) > 1 && strings.IndexByte("012&*", rest[0]) >= 0 {
		rest = rest[1:]
	}
	if rest[0] != '<' && rest[0] != '>' {
		return false
	}
	s.text = rest
	target := func() string {
		s.text = strings.TrimLeft(s.text, " \t")
		return s.word()
	}
	switch {
	case s.skip("<<<"):
		s.current.Input = target()
	case s.skip("<<-", "<<"):
		if delimiter := strings.TrimPrefix(target(), `\`); len(s.heredocs) < maxDepth {
			s.heredocs = append(s.heredocs, heredoc{delimiter, -1})
		}
	case s.skip(">&", "<&", "<"):
		target()
	case s.skip(">>", ">|", ">"):
		s.current.Outputs = append(s.current.Outputs, target())
	}
	return true
}

// readHeredocs gives each waiting command its text. A shell that is given one runs it.
func (s *splitter) readHeredocs() {
	for _, h := range s.heredocs {
		body, length := s.text, 0
		s.text = ""
		for line := range strings.Lines(body) {
			if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), h.delimiter); found && (strings.TrimSpace(rest) == "" || s.captured && rest[0] == ')') {
				s.text = body[length+len(line)-len(rest):]
				break
			}
			length += len(line)
		}
		if h.command < 0 {
			continue
		}
		c := &(*s.commands)[h.command]
		if c.Input = body[:length]; isShell(c.Program) && s.depth < maxDepth {
			s.inner(c.Input).list(Then)
		}
	}
	s.heredocs = s.heredocs[:0]
}
