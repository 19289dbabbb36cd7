package mask

import (
	"strings"

	"turnlog/parse"
)

// kubernetesSecret masks the data of a manifest with `kind: Secret` or
// `type: Opaque`, in YAML or JSON. kubectl prints the data before both.
func (s *scanner) kubernetesSecret(start, end int) {
	if s.text[start:end] == "Opaque" {
		if key, keyAt := s.fieldOf(start); key == "type" {
			s.manifest(keyAt)
		}
		return
	}
	a := assignment{name: name{text: s.text[start:end]}, nameAt: start}
	if s.connect(&a, end) && s.textOf(s.readValue(a.valueAt, len(`"Secret" `))) == "Secret" {
		s.manifest(start)
	}
}

// stringData masks that field also in a patch or a hunk, since only a Secret has it.
func (s *scanner) stringData(start, end int) {
	if start >= s.done.manifest && start >= s.done.stringData && s.text[start:end] == "stringData" {
		from, to := s.headedBlock(start, end, len(s.text))
		s.storedValues(from, to, false)
		s.done.stringData = to
	}
}

// manifest masks the data of the object that has a field at keyAt.
func (s *scanner) manifest(keyAt int) {
	if keyAt < s.done.manifest {
		return
	}
	from, to := s.yamlObject(keyAt)
	if s.isQuotedKey(keyAt) {
		from, to = s.jsonObject(keyAt)
	}
	s.done.manifest = max(to, keyAt+1)
	done := from
	for m := range s.members(from, to) {
		if m.keyAt < done || m.key != "data" && m.key != "stringData" {
			continue
		}
		start := s.skip(m.keyAt, quote)
		first, last := s.headedBlock(start, start+len(m.key), to-start)
		s.storedValues(first, last, m.key == "data")
		done = last
	}
}

// yamlObject returns the lines around keyAt that are indented at least as far, within one document.
func (s *scanner) yamlObject(keyAt int) (from, to int) {
	l := s.lineAt(keyAt)
	belongs := func(other line, ok bool) bool {
		return ok && !strings.HasSuffix(s.text[other.start:other.end], "---") && (other.isEmpty() || other.indent() >= l.indent()) && !parse.HasAnyPrefix(s.contentOf(other), "kind: ", "```")
	}
	first, last := l, l
	for !(first.indent() == l.indent() && s.startsItem(first)) && first.start > s.done.manifest {
		above, ok := s.previous(first)
		if !belongs(above, ok) {
			break
		}
		first = above
	}
	for {
		below, ok := s.next(last)
		if !belongs(below, ok) || below.indent() == l.indent() && s.startsItem(below) {
			return first.content, last.end
		}
		last = below
	}
}

// jsonObject returns the braces around keyAt.
func (s *scanner) jsonObject(keyAt int) (from, to int) {
	depth := 0
	for from = keyAt; from > s.done.manifest && depth >= 0; {
		from--
		if s.text[from] == '}' {
			depth++
		} else if s.text[from] == '{' {
			depth--
		}
	}
	if depth >= 0 {
		return keyAt, keyAt
	}
	return from, s.closingBracket(from, len(s.text))
}

// storedValues masks the values of a Secret's data, whatever their keys.
func (s *scanner) storedValues(from, to int, encoded bool) {
	done := from
	for m := range s.members(from, to) {
		if m.keyAt < done || m.key == "" {
			continue
		}
		v := s.readIn(m.valueAt, len(s.text), syntax{})
		if !v.quoted && v.start < v.end && blockHeader.all(s.textOf(v)) {
			done = s.indentedBlock(s.lineAt(m.keyAt))
			continue
		}
		if l := s.lineAt(m.keyAt); !v.quoted && !encoded && m.keyAt == l.content && !s.endsLine(v.end) {
			v.end = l.end
		}
		done = v.end
		if text := s.textOf(v); encoded && base64.all(text) && !isReferenceOrPlaceholder(text) {
			s.add(v.start, v.end).local = userWords[lastWord(m.key)] || hasField("database name host port", lastWord(m.key))
		} else {
			s.storedValue(m.key, v)
		}
	}
}

// storedValue masks a value that is put in a store of secrets, unless its key
// says that it is a user's name, a host or an address.
func (s *scanner) storedValue(key string, v value) {
	if text := s.textOf(v); len(text) >= 3 && text[0] != '@' && !isDescribing(lastWord(key)) && !strings.Contains(text, "://") {
		s.addIfLiteral(v.start, v.end)
	}
}
