package mask

import "strings"

var (
	cookieValue      = allBut(spaces + quotes + `;\`)
	cookieAttributes = wordSet("expires max-age domain path samesite priority")
	sessionWords     = wordSet("session sess sid sessid sessionid phpsessid jsessionid auth token jwt")
)

// cookies masks the values in `name=value; name=value` at i that could name a
// session. It returns where they end, or 0 if there is no such list.
func (s *scanner) cookies(i int) (end int) {
	for i = s.near(i).skip(i, quote); ; i = s.near(end).skip(end+1, blank) {
		sign := s.near(i).skip(i, nameByte)
		if sign == i || s.at(sign) != '=' && (end == 0 || s.at(sign) != ';') {
			return end
		}
		if end = sign; s.at(sign) == ';' { // a flag, such as Secure
			continue
		}
		v := value{start: sign + 1, end: s.skip(sign+1, cookieValue)}
		if s.at(v.start) == '"' && alphanumeric[s.at(v.start+1)] {
			v = s.readValue(v.start, len(s.text))
		}
		if cut := strings.Index(s.textOf(v), ellipsis); cut >= 0 {
			v.end = v.start + cut
		}
		s.cookie(s.text[i:sign], v)
		if end = v.after(); s.at(end) != ';' {
			return end
		}
	}
}

// cookie masks a value unless it is too short or plain to name a session, as a theme or a language is.
func (s *scanner) cookie(name string, v value) {
	text := s.textOf(v)
	if cookieAttributes[strings.ToLower(name)] || isReferenceOrPlaceholder(text) || isCommonText(text) && !s.cutAt(v.end) {
		return
	}
	if len(text) >= 8 || s.cutAt(v.end) || len(text) >= 4 && hasWord(name, sessionWords) {
		s.add(v.start, v.end)
	}
}

// cookieJars masks the last of the seven fields of a line in Netscape's format, which curl and wget write.
func (s *scanner) cookieJars() {
	for _, marker := range []string{"TRUE\t/", "FALSE\t/", "TRUE /", "FALSE /", "TRUE  ", "FALSE  "} {
		for after := range s.occurrences(marker) {
			near := s.near(after)
			i := near.skip(after-1, blank)
			var fields [4]string // path, secure, expiry, name
			for n := range fields {
				end := near.skip(i, notSpace)
				fields[n], i = s.text[i:end], near.skip(end, blank)
			}
			if strings.HasPrefix(fields[0], "/") && (fields[1] == "TRUE" || fields[1] == "FALSE") && digit.all(fields[2]) {
				s.cookie(fields[3], s.readIn(i, len(s.text), syntax{}))
			}
		}
	}
}
