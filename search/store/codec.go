package store

import (
	"encoding/binary"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// codec writes values to out, or reads them from in. One function per type
// does both, so the two cannot drift apart. A scan decodes every turn, which is
// why this is not JSON: strings are slices of the input, and nothing is escaped.
type codec struct {
	reading bool
	in      string
	out     []byte
	compact bool  // spend time on a shorter output
	clock   int64 // the last time, in nanoseconds
	offset  int64 // the end of the last span
}

func (c *codec) section(s *Section) {
	c.time(&s.StartedAt)
	c.flag(&s.Withdrawn)
	list(c, &s.Facts, func(fact *string) { text(c, fact) })
	list(c, &s.Items, c.item)
}

func (c *codec) item(it *parse.Item) {
	text(c, &it.Type)
	number(c, &it.Seq)
	number(c, &it.Line)
	c.time(&it.Timestamp)
	c.span(&it.Record)
	text(c, &it.Origin)
	for _, field := range [...]*string{
		&it.Name, &it.CallID, &it.ParentCallID, &it.Model, &it.Subject, &it.Child, &it.ResponseID, &it.Tier, &it.Content,
	} {
		text(c, field)
	}
	c.command(it)
	c.flag(&it.Failed)
	c.flag(&it.Notice)
	c.flag(&it.Summed)
	optional(c, &it.ExitCode, func(code *int) { number(c, code) })
	optional(c, &it.Usage, c.usage)
	list(c, &it.Paths, func(path *string) { text(c, path) })
	list(c, &it.Images, c.image)
	list(c, &it.Edits, c.edit)
	list(c, &it.Plan, func(step *parse.Step) {
		text(c, &step.Text)
		text(c, &step.Status)
	})
}

// command spares a second copy of a command that is one of its call's
// arguments. With here-documents, commands are a tenth of all text.
func (c *codec) command(it *parse.Item) {
	var argument lazyjson.Value
	if c.compact && it.Command != "" {
		for _, value := range lazyjson.Parse(it.Content).Members() {
			if len(value) > len(it.Command) && value.Text() == it.Command {
				argument = value
				break
			}
		}
	}
	start, length := strings.Index(it.Content, string(argument)), len(argument)
	if number(c, &length); length == 0 {
		text(c, &it.Command)
	} else if number(c, &start); c.reading {
		it.Command = lazyjson.Value(it.Content[start : start+length]).Text()
	}
}

func (c *codec) usage(u *parse.Usage) {
	for _, count := range [...]**int64{&u.Input, &u.Cached, &u.CacheWrite, &u.Output, &u.CacheWriteHour} {
		optional(c, count, func(n *int64) { number(c, n) })
	}
	number(c, &u.WebSearches)
	number(c, &u.LowerBound)
}

func (c *codec) image(image *parse.Image) {
	text(c, &image.MediaType)
	text(c, &image.Data)
	c.span(&image.Record)
	number(c, &image.Start)
	number(c, &image.End)
}

func (c *codec) edit(edit *parse.Edit) {
	text(c, &edit.Path)
	text(c, &edit.Op)
	text(c, &edit.OldPath)
	text(c, &edit.Diff)
	text(c, &edit.Status)
	number(c, &edit.Added)
	number(c, &edit.Removed)
}

func (c *codec) span(span *parse.Span) {
	change(c, &span.Offset, &c.offset)
	number(c, &span.Length)
	c.offset += span.Length
	number(c, &span.Sum)
}

func (c *codec) time(t *time.Time) {
	var nanos int64
	if !t.IsZero() {
		nanos = t.UnixNano()
	}
	if change(c, &nanos, &c.clock); c.reading && nanos != 0 {
		*t = time.Unix(0, nanos).UTC()
	}
}

func (c *codec) flag(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if number(c, &n); c.reading {
		*b = n == 1
	}
}

func number[T ~int | ~int64 | ~uint32 | ~uint64](c *codec, n *T) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(*n))
		return
	}
	if c.in[0] < 0x80 { // as most are
		*n, c.in = T(c.in[0]), c.in[1:]
		return
	}
	value, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	*n, c.in = T(value), c.in[size:]
}

// change codes a number by its distance from the last of its kind, which is
// short, and often one that has occurred before.
func change(c *codec, n, last *int64) {
	distance := *n - *last
	zigzag := uint64(distance<<1 ^ distance>>63)
	if number(c, &zigzag); c.reading {
		*n = *last + (int64(zigzag>>1) ^ -int64(zigzag&1))
	}
	*last = *n
}

func text[T ~string](c *codec, s *T) {
	length := len(*s)
	if number(c, &length); c.reading {
		*s, c.in = T(c.in[:length]), c.in[length:]
	} else {
		c.out = append(c.out, *s...)
	}
}

func list[T any](c *codec, values *[]T, each func(*T)) {
	length := len(*values)
	if number(c, &length); c.reading && length > 0 {
		*values = append(*values, make([]T, length)...)
	}
	for i := range *values {
		each(&(*values)[i])
	}
}

func optional[T any](c *codec, value **T, each func(*T)) {
	present := *value != nil
	if c.flag(&present); !present {
		return
	}
	if c.reading {
		*value = new(T)
	}
	each(*value)
}
