package download

import (
	"context"
	"encoding/base64"
	"errors"
	"slices"

	"turnlog/handlers/secrets"
	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/raw"
	"turnlog/views/export"
)

// ErrTooLarge says that the chosen turns weigh more than Load was allowed.
var ErrTooLarge = errors.New("too large")

// Load reads the chosen part of an indexed session, and masks it unless the choice keeps
// secrets. If maxBytes is not 0, it returns ErrTooLarge as soon as the part is larger.
func Load(ctx context.Context, lib *search.Library, cache *secrets.Cache, entry *catalog.Session, choice export.Choice, maxBytes int) (export.Document, error) {
	l, session, weight := loader{entry: entry, choice: choice}, entry.Session, 0
	session.Turns = nil
	for _, info := range entry.Outline {
		// Masking needs the other turns too, since a chosen one may repeat a secret that only they name.
		if !choice.Turns.Holds(info.ID) && choice.Secrets {
			continue
		}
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
		session.Turns = append(session.Turns, turn)
	}
	if choice.Secrets {
		return export.Prepare(&session, choice, nil)
	}
	known, err := cache.OfRelatives(ctx, entry)
	if err != nil {
		return export.Document{}, err
	}
	return export.Prepare(&session, choice, known)
}

type loader struct {
	entry  *catalog.Session
	choice export.Choice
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
