package mask

import "strings"

const (
	// maxKeyGap is what may stand between two lines of a key: a diff's sign, a
	// line number, a file name from grep, or the headers of an encrypted key.
	maxKeyGap   = 160
	armourStart = "-----BEGIN "
	armourEnd   = "-----END "
)

// privateKeys masks each line of a key's body, so that the text around keeps
// its shape. Either end of the key may have been cut off.
func (s *scanner) privateKeys() {
	done := 0
	for after := range s.occurrences("PRIVATE KEY") {
		from := max(0, after-40)
		begin, end := strings.LastIndex(s.text[from:after], armourStart), strings.LastIndex(s.text[from:after], armourEnd)
		switch {
		case after < done:
		case begin > end:
			done = s.keyBody(s.skip(after, armour), len(s.text))
		case end >= 0 && from+end > done:
			s.keyBody(s.keyStart(done, from+end), from+end+len(armourEnd))
			done = after
		}
	}
	done = 0
	for after := range s.occurrences("Private-Lines: ") { // PuTTY
		if after >= done {
			done = s.keyBody(s.skip(after, digit), len(s.text))
		}
	}
}

var armour = classOf(upperCase + " ")

// keyBody masks the lines of a key from i on, and returns where they end.
func (s *scanner) keyBody(i, limit int) int {
	i = s.skip(i, dash)
	var lines []secret
	var short secret // the last line, if the end of the armour follows it
	for last := i; i < limit && i-last < maxKeyGap; {
		if strings.HasPrefix(s.text[i:], "-----") {
			if strings.HasPrefix(strings.TrimLeft(s.text[i:min(i+20, len(s.text))], "-"), "END ") && short.end > 0 && (len(lines) > 0 || len(short.value) >= 8) {
				lines = append(lines, short)
			}
			i = s.skip(i, dash)
			break
		}
		if s.text[i] == '\\' && strings.Contains("nrt", string(s.at(i+1))) {
			i += 2
			continue
		}
		if !base64[s.text[i]] || s.isDiffSign(i) {
			i++
			continue
		}
		end := s.skip(i, base64)
		line := secret{start: i, end: end, value: s.text[i:end]}
		stops := s.cutAt(end) || end == len(s.text) || strings.HasPrefix(s.text[end:], "...")
		if isKeyLine(line.value) || upper.any(line.value) && (stops && i-last < 4 || len(lines) > 0 && strings.HasSuffix(line.value, "=")) {
			lines, short, last = append(lines, line), secret{}, end
		} else if len(line.value)%4 == 0 && upper.any(line.value) {
			short = line
		}
		i = end
	}
	// Keys of one kind start alike, so the second line tells them apart.
	for n := range lines {
		lines[n].continued = n > 0
	}
	if len(lines) > 1 {
		lines[0].value += lines[1].value
	}
	s.found = append(s.found, lines...)
	return i
}

func (s *scanner) isDiffSign(i int) bool {
	return s.text[i] == '+' && (s.at(i-1) == '\n' || quote[s.at(i-1)] || strings.HasSuffix(s.text[:i], `\n`))
}

var dash = classOf("-")

func isKeyLine(text string) bool {
	return len(text) >= 40 && upper.any(text) || upper.any(text) && looksGenerated(text) || len(text) >= 16 && strings.HasPrefix(text, "MII")
}

// keyStart walks back from the end of a key whose start is missing.
func (s *scanner) keyStart(limit, end int) int {
	first := end
	for i := end; i > limit && first-i < maxKeyGap; {
		start := i
		for start > limit && base64[s.text[start-1]] {
			start--
		}
		if strings.HasSuffix(s.text[:i], "-----") {
			break
		}
		if isKeyLine(s.text[start:i]) {
			first = start
		}
		i = min(start, i-1)
	}
	if s.at(first-1) == '\\' {
		return first - 1
	}
	return first
}

// encodedPrivateKey masks armour in base64, unless it holds a certificate or a public key.
func (s *scanner) encodedPrivateKey(start int) int {
	const enoughForHeader = 56
	end := s.skip(start, base64)
	if end-start >= enoughForHeader {
		if header, _ := decodeBase64(s.text[start : start+enoughForHeader]); strings.Contains(header, "PRIVATE") {
			s.add(start, end)
		}
	}
	return end
}
