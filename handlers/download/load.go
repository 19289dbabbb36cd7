package download

import (
	"context"
	"encoding/base64"
	"errors"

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
	session, weight := entry.Fields(), 0
	session.ProjectKey = entry.Project.Key
	noteOn := func(turn int) string {
		if !choice.Notes {
			return ""
		}
		return lib.Marks().NoteOn(lib.Snapshot(), entry, turn)
	}
	for _, info := range entry.Outline {
		if !choice.Turns.Holds(info.ID) {
			if note := noteOn(info.ID); note != "" { // which may name a secret
				session.Turns = append(session.Turns, parse.Turn{ID: info.ID, Items: []parse.Item{export.NoteItem(note, 1)}})
			}
			continue
		}
		turn, err := lib.Turn(entry, info.ID)
		shows := choice.ShowsIn(&turn)
		for i := 0; err == nil && i < len(turn.Items); i++ {
			if item := &turn.Items[i]; shows(item) {
				item.Images, err = loadImages(entry, item.Images, choice.Images)
				weight += export.Weight(choice.Trim(item))
			}
		}
		if err != nil {
			return export.Document{}, err
		}
		if maxBytes > 0 && weight > maxBytes {
			return export.Document{}, ErrTooLarge
		}
		if note := noteOn(info.ID); note != "" {
			turn.Items = append(turn.Items, export.NoteItem(note, len(turn.Items)+1))
		}
		session.Turns = append(session.Turns, turn)
	}
	if choice.Secrets {
		return export.Prepare(session, choice, nil)
	}
	elsewhere := cache.OfRelatives
	if choice.Turns.Limited { // a chosen turn may repeat a secret that only another names
		elsewhere = cache.WithRelatives
	}
	known, err := elsewhere(ctx, entry)
	if err != nil {
		return export.Document{}, err
	}
	return export.Prepare(session, choice, known)
}

// loadImages returns a copy of the images, with their data if withData is set and it is not damaged.
func loadImages(entry *catalog.Session, images []parse.Image, withData bool) (loaded []parse.Image, err error) {
	for _, image := range images {
		if !withData {
			image = parse.Image{MediaType: image.MediaType}
		} else if image.Data == "" {
			content, err := raw.Image(entry, image)
			if _, damaged := errors.AsType[base64.CorruptInputError](err); damaged {
				content = nil
			} else if err != nil {
				return nil, err
			}
			image = parse.Image{MediaType: image.MediaType, Data: base64.StdEncoding.EncodeToString(content)}
		}
		loaded = append(loaded, image)
	}
	return loaded, nil
}
