package download

import (
	"encoding/base64"
	"errors"
	"slices"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/raw"
	"turnlog/views/export"
)

// ErrTooLarge says that the chosen turns weigh more than Load was allowed.
var ErrTooLarge = errors.New("too large")

// Load reads what a Choice takes of a catalogued session. If maxBytes is not 0,
// it gives up as soon as that is passed.
func Load(lib *search.Library, entry *catalog.Session, choice export.Choice, maxBytes int) (export.Document, error) {
	l := loader{entry: entry, choice: choice, session: entry.Session}
	l.session.Turns = nil
	weight := 0
	for _, info := range entry.Outline {
		if !choice.Turns.Holds(info.ID) && choice.Secrets {
			continue
		}
		// The other turns are read too: a chosen one may repeat a password that only they give away.
		turn, err := lib.Turn(entry, info.ID)
		if err == nil && choice.Turns.Holds(info.ID) {
			var added int
			added, err = l.loadImages(&turn)
			weight += added
		}
		if err != nil {
			return export.Document{}, err
		}
		if maxBytes > 0 && weight > maxBytes {
			return export.Document{}, ErrTooLarge
		}
		l.session.Turns = append(l.session.Turns, turn)
	}
	return export.Prepare(&l.session, choice)
}

type loader struct {
	entry   *catalog.Session
	choice  export.Choice
	session parse.Session
}

// loadImages gives a chosen turn its images, and returns the weight of what it shows.
func (l *loader) loadImages(turn *parse.Turn) (weight int, err error) {
	for i := range turn.Items {
		item := &turn.Items[i]
		if !l.choice.Shows(item) {
			continue
		}
		item.Images = slices.Clone(item.Images)
		for n, image := range item.Images {
			if item.Images[n], err = l.image(image); err != nil {
				return 0, err
			}
		}
		weight += export.Weight(l.choice.Trim(item))
	}
	return weight, nil
}

func (l *loader) image(image parse.Image) (parse.Image, error) {
	if !l.choice.Images {
		return parse.Image{MediaType: image.MediaType}, nil
	}
	if image.Data != "" {
		return image, nil
	}
	content, err := raw.Image(l.entry, image)
	if _, damaged := errors.AsType[base64.CorruptInputError](err); damaged {
		return parse.Image{MediaType: image.MediaType}, nil
	}
	return parse.Image{MediaType: image.MediaType, Data: base64.StdEncoding.EncodeToString(content)}, err
}
