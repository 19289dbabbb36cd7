package marks

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"turnlog/search/catalog"
)

// MaxTitleRunes is the length of the longest title that a person can give.
const MaxTitleRunes = 200

// ErrTitleTooLong refuses a title, since cutting it would lose some of it.
var ErrTitleTooLong = fmt.Errorf("a title can have up to %d characters: shorten it", MaxTitleRunes)

// CleanTitle puts a title on one line, without control characters.
func CleanTitle(title string) (string, error) {
	words := strings.FieldsFunc(strings.ToValidUTF8(title, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if title = strings.Join(words, " "); utf8.RuneCountInString(title) > MaxTitleRunes {
		return "", ErrTitleTooLong
	}
	return title, nil
}

// Annotate changes what the person has said of the session with this key. Call it only in Store.Update.
func (m *Marks) Annotate(key string, change func(*catalog.Annotation)) {
	if m.Annotations == nil {
		m.Annotations = map[string]catalog.Annotation{}
	}
	said := m.Annotations[key]
	change(&said)
	if m.Annotations[key] = said; said == (catalog.Annotation{}) {
		delete(m.Annotations, key)
	}
}
