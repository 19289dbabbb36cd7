package search

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/keep"
)

// withSource calls read with a session's transcript, or with its kept copy.
func (s *Session) withSource(read func(*parse.Source) error) error {
	if !s.Kept {
		return read(&parse.Source{Path: s.File, Key: s.Row})
	}
	kept, err := keep.Read(s.name)
	if err != nil {
		return err
	}
	defer kept.Close()
	return read(kept.Source())
}

// Image returns the bytes of one of a session's images.
func (l *Library) Image(s *Session, image parse.Image) ([]byte, error) {
	err := s.withSource(func(src *parse.Source) (err error) {
		image, err = src.Inline(image)
		return err
	})
	if err != nil {
		return nil, err
	}
	return image.Bytes()
}

// RawItem returns the JSON from which an item was read.
func (l *Library) RawItem(s *Session, turnID, seq int) (raw string, err error) {
	turn, err := l.Turn(s, turnID)
	if err != nil {
		return "", err
	}
	if seq < 1 || seq > len(turn.Items) {
		return "", ErrNotFound
	}
	err = s.withSource(func(src *parse.Source) error {
		if span := turn.Items[seq-1].Record; span != (parse.Span{}) {
			raw, err = src.Raw(span)
			return err
		}
		// The item is no line of the file, so only reading it all again can tell.
		if err := l.stillTranscript(s); err != nil {
			return err
		}
		transcript, err := parse.Read(agents.Named(s.Format), src)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(transcript.Turns, func(turn parse.Turn) bool { return turn.ID == turnID })
		if i < 0 || seq > len(transcript.Turns[i].Items) {
			return parse.ErrChanged
		}
		raw = transcript.Turns[i].Items[seq-1].Raw
		return nil
	})
	return raw, err
}

// OpenRaw returns a transcript's text; of a database, only the session's rows.
func (l *Library) OpenRaw(s *Session) (io.ReadCloser, error) {
	if err := l.stillTranscript(s); err != nil {
		return nil, err
	}
	r, w := io.Pipe()
	go func() {
		w.CloseWithError(s.withSource(func(src *parse.Source) error {
			if s.Row != "" && !s.Kept {
				// In memory first: a slow reader must not hold up the database's writer.
				var rows bytes.Buffer
				if err := agents.Named(s.Format).Database.Dump(src, &rows); err != nil {
					return err
				}
				_, err := rows.WriteTo(w)
				return err
			}
			text, err := src.Open()
			if err != nil {
				return err
			}
			defer text.Close()
			_, err = io.Copy(w, text)
			return err
		}))
	}()
	return r, nil
}

// stillTranscript refuses a file that something else has taken the place of
// since it was catalogued.
func (l *Library) stillTranscript(s *Session) error {
	if root, _ := rootOf(l.currentRoots(), s.File); s.Kept || root != nil && root.Dir == s.File {
		return nil // it is our own, or the person named this very file
	}
	info, err := os.Lstat(s.File)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return ErrNotFound
	}
	format, err := agents.Detect(&parse.Source{Path: s.File})
	if errors.Is(err, agents.ErrEmpty) || errors.Is(err, agents.ErrUnrecognised) || err == nil && format.Name != s.Format {
		return ErrNotFound
	}
	return err
}
