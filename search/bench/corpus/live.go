package corpus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// Live is a Claude Code session whose agent is still at work.
type Live struct {
	Path   string
	file   *os.File
	writer *claudeWriter
}

// StartSession writes a session of at least so many bytes below home. Sessions with the same seed go on alike.
func StartSession(ctx context.Context, home string, seed uint64, size int64) (*Live, error) {
	a, err := newAuthor(^seed)
	if err != nil {
		return nil, err
	}
	s := &session{author: a, id: a.uuid(), cwd: "/home/dev/live", clock: firstDay}
	l := &Live{writer: &claudeWriter{session: s, parent: "null"}}
	if l.Path, err = claude.place(home, s); err == nil {
		err = writeFile(l.Path, nil)
	}
	if err == nil {
		l.file, err = os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND, 0)
	}
	for written := int64(0); err == nil && written <= size; {
		l.writer.turn(a.turn())
		written += int64(len(s.text))
		_, err = l.write(len(s.text))
		err = cmp.Or(err, ctx.Err())
	}
	if err == nil {
		s.author, err = newAuthor(seed + 1<<32)
	}
	return l, err
}

func (l *Live) write(length int) (int, error) {
	text := l.writer.text
	l.writer.text = text[length:]
	return l.file.Write(text[:length])
}

// AppendLine writes the next line of an ordinary conversation, and returns its length.
func (l *Live) AppendLine() (int, error) {
	if len(l.writer.text) == 0 {
		l.writer.clock = time.Now().UTC()
		l.writer.turn(l.writer.author.turn())
	}
	return l.write(bytes.IndexByte(l.writer.text, '\n') + 1)
}

// AppendCall adds a call and its result to the current turn, and returns their length.
func (l *Live) AppendCall() (int, error) {
	l.writer.step(l.writer.author.step())
	return l.write(len(l.writer.text))
}

// AppendEdit adds a call that writes a file to the current turn.
func (l *Live) AppendEdit() error {
	l.writer.createFile(l.writer.cwd+"/notes.md", l.writer.prose(1))
	_, err := l.write(len(l.writer.text))
	return err
}

// AppendReply ends the current turn with this text.
func (l *Live) AppendReply(text string) error {
	l.writer.reply(text)
	_, err := l.write(len(l.writer.text))
	return err
}

// Close ends the session, and deletes it.
func (l *Live) Close() error { return errors.Join(l.file.Close(), os.Remove(l.Path)) }

// WriteShort writes so many Claude Code sessions of one prompt and reply, 33 to a project. Every fourth writes a file.
func WriteShort(ctx context.Context, home string, seed uint64, count int) error {
	a, err := newAuthor(seed)
	for i := 0; i < count && err == nil; i++ {
		s := &session{author: a, id: a.uuid(), cwd: fmt.Sprint("/home/dev/project", i/33), clock: firstDay.Add(time.Duration(i) * time.Minute)}
		w := &claudeWriter{session: s, parent: "null"}
		w.record("user", `"content":`+quote(a.prose(1)), "")
		if i%4 == 0 {
			w.createFile(fmt.Sprint(s.cwd, "/notes", i%5, ".md"), a.prose(1))
		}
		w.reply(a.prose(1))
		err = cmp.Or(s.save(s.claudePath(home)), ctx.Err())
	}
	return err
}
