package mask

import (
	"path"
	"strings"
)

// command is the words of one command of a pipeline.
type command []value

// pipeline splits a shell's line, from i to the end of the pipeline or the
// limit. outer is the quote in which the whole line stands, if any.
func (s *scanner) pipeline(i, limit int, outer byte) (commands []command, end int) {
	within := s.upTo(limit)
	var words command
	for {
		i = s.skipContinuation(within.skip(i, blank))
		c := within.at(i)
		isPipe := c == '|' && s.at(i+1) != '|'
		if !isPipe && (!inLine[c] || c == outer || c == ';' || c == '|' || c == '&' && !alphanumeric[s.at(i+1)] || c == '`' || within.isEscapedBreak(i) || s.cutAt(i)) {
			return append(commands, words), min(i, limit)
		}
		if isPipe {
			commands, words, i = append(commands, words), nil, i+1
			continue
		}
		word := value{start: i, end: within.shellWordEnd(i, outer)}
		if opening := within.quoteAt(i); opening >= 0 && within.quotedEnd(opening)+1 >= word.end {
			word = value{start: opening + 1, end: within.quotedEnd(opening), quoted: true}
		}
		words, i = append(words, word), max(word.end, i+1)
		if word.quoted && quote[s.at(word.end)] && s.at(word.end) != jsonQuote {
			i = word.end + 1
		}
	}
}

func (s *scanner) isEscapedBreak(i int) bool {
	return s.at(i) == '\\' && strings.Contains(`nr"`, string(s.at(i+1)))
}

// shellWordEnd finds the end of a word, parts of which may be in quotes.
func (s *scanner) shellWordEnd(start int, outer byte) int {
	i := start
	for ; i < len(s.text) && !endsWord[s.text[i]] && !s.cutAt(i) && !s.isEscapedBreak(i); i++ {
		switch c := s.text[i]; {
		case c == outer || c == '`' || (c == ';' || c == '|') && !alphanumeric[s.at(i+1)] || c == '&' && s.at(i+1) == c:
			return i
		case c == '\\' && inLine[s.at(i+1)]:
			i++
		case quote[c]:
			end := s.quotedEnd(i)
			if s.at(end) != c {
				return max(i, start+1)
			}
			i = end
		}
	}
	return min(i, len(s.text))
}

// skipContinuation steps over a backslash that continues a command on the next line.
func (s *scanner) skipContinuation(i int) int {
	if s.at(i) != '\\' || s.at(i+1) != '\n' && s.at(i+1) != '\r' {
		return i
	}
	next := s.skipSpace(i)
	if dashes := s.skipBack(next, dash); blank[s.at(dashes-1)] { // an option's, which count as indentation
		return dashes
	}
	return next
}

// unquoted returns the rest of a word from i on, without the quotes around that.
func (s *scanner) unquoted(word value, i int) value {
	if word.end-i >= 2 && quote[s.text[i]] && s.text[word.end-1] == s.text[i] {
		return value{start: i + 1, end: word.end - 1, quoted: true}
	}
	return value{start: i, end: word.end, quoted: word.quoted}
}

// programOf returns the name of a program without its folder or ending, in lower case.
func programOf(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
}

// programs are those that often follow an assignment on a shell's line.
var programs = wordSet(`sudo env exec time sh bash zsh make just task mise go cargo node npm npx pnpm yarn bun deno python python3 pip uv poetry pytest ruby bundle rails rake php
	composer java mvn gradle dotnet docker docker-compose podman kubectl helm terraform ansible ansible-playbook git gh curl wget ssh scp rsync aws az gcloud psql pg_dump
	pg_dumpall pg_restore createdb dropdb pg_isready mysql mysqldump mongosh redis-cli restic borg gpg openssl sshpass flask uvicorn prisma alembic echo cat`)
