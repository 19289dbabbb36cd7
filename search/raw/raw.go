// Package raw reads what the index does not store from a session's own file, or
// from its kept copy: raw JSON, images and the file's text.
package raw

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/archive"
	"turnlog/search/catalog"
)

// withSource calls read with a session's transcript, or with its kept copy.
func withSource(s *catalog.Session, read func(*parse.Source) error) error {
	if s.Archive == "" {
		return read(&parse.Source{Path: s.File, Key: s.Row})
	}
	kept, err := archive.OpenCopy(s.Archive)
	if err != nil {
		return err
	}
	defer kept.Close()
	src, err := kept.Source(s)
	if err != nil {
		return err
	}
	return read(src)
}

// Image returns the bytes of one of a session's images.
func Image(s *catalog.Session, image parse.Image) ([]byte, error) {
	err := withSource(s, func(src *parse.Source) (err error) {
		image, err = src.Inline(image)
		return err
	})
	if err != nil {
		return nil, err
	}
	return image.Bytes()
}

// Item returns the JSON from which an item of a turn was read.
func Item(s *catalog.Session, turnID int, item *parse.Item) (text string, err error) {
	err = withSource(s, func(src *parse.Source) error {
		if item.Record != (parse.Span{}) {
			text, err = src.Raw(item.Record)
			return err
		}
		// The item is no line of the file, so only reading it all again can tell.
		if err := checkStillTranscript(s); err != nil {
			return err
		}
		transcript, err := parse.Read(agents.Named(s.Format), src)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(transcript.Turns, func(turn parse.Turn) bool { return turn.ID == turnID })
		if i < 0 || item.Seq > len(transcript.Turns[i].Items) {
			return parse.ErrChanged
		}
		text = transcript.Turns[i].Items[item.Seq-1].Raw
		return nil
	})
	return text, err
}

// Open returns a transcript's text; of a database, only the session's rows.
func Open(s *catalog.Session) (io.ReadCloser, error) {
	if err := checkStillTranscript(s); err != nil {
		return nil, err
	}
	r, w := io.Pipe()
	go func() {
		w.CloseWithError(withSource(s, func(src *parse.Source) error {
			if s.Row != "" && s.Archive == "" {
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

// checkStillTranscript refuses a file that something else has taken the place of
// since it was catalogued.
func checkStillTranscript(s *catalog.Session) error {
	if s.Archive != "" || s.Named {
		return nil // it is our own, or the person named this very file
	}
	info, err := os.Lstat(s.File)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return catalog.ErrNotFound
	}
	format, err := agents.Detect(&parse.Source{Path: s.File}, s.Format)
	if errors.Is(err, agents.ErrEmpty) || errors.Is(err, agents.ErrUnrecognised) || err == nil && format.Name != s.Format {
		return catalog.ErrNotFound
	}
	return err
}
