package exports

import (
	"encoding/base64"
	"errors"
	"mime"
	"net/http"
	"slices"
	"strconv"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/views"
	"turnlog/views/export"
)

// contextBytes is how much is read on each side of a range, so that a password
// that is given away in one turn is masked in those around it too.
const contextBytes = 4 << 20

// ErrTooLarge says that the chosen turns weigh more than Load was allowed.
var ErrTooLarge = errors.New("too large")

// Load reads what a Choice takes of a catalogued session. If maxBytes is not 0,
// it gives up as soon as that is passed.
func Load(lib *search.Library, entry *search.Session, choice export.Choice, maxBytes int) (export.Document, error) {
	l := loader{lib: lib, entry: entry, choice: choice, session: entry.Session}
	l.session.Turns = nil
	first, last, weight := len(entry.Outline), -1, 0
	for i, info := range entry.Outline {
		if !choice.Turns.Holds(info.ID) {
			continue
		}
		first, last = min(first, i), i
		added, err := l.addChosen(info.ID)
		if err != nil {
			return export.Document{}, err
		}
		if weight += added; maxBytes > 0 && weight > maxBytes {
			return export.Document{}, ErrTooLarge
		}
	}
	if !choice.Secrets && last >= 0 {
		if err := errors.Join(l.addContext(first-1, -1), l.addContext(last+1, 1)); err != nil {
			return export.Document{}, err
		}
	}
	slices.SortFunc(l.session.Turns, func(a, b parse.Turn) int { return a.ID - b.ID })
	return export.Prepare(&l.session, choice)
}

type loader struct {
	lib     *search.Library
	entry   *search.Session
	choice  export.Choice
	session parse.Session
}

// addChosen adds a turn with its images, and returns the weight of what it shows.
func (l *loader) addChosen(id int) (weight int, err error) {
	turn, err := l.lib.Turn(l.entry, id)
	if err != nil {
		return 0, err
	}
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
	l.session.Turns = append(l.session.Turns, turn)
	return weight, nil
}

func (l *loader) image(image parse.Image) (parse.Image, error) {
	if !l.choice.Images {
		return parse.Image{MediaType: image.MediaType}, nil
	}
	if image.Data != "" {
		return image, nil
	}
	content, err := l.lib.Image(l.entry, image)
	if _, damaged := errors.AsType[base64.CorruptInputError](err); damaged {
		return parse.Image{MediaType: image.MediaType}, nil
	}
	return parse.Image{MediaType: image.MediaType, Data: base64.StdEncoding.EncodeToString(content)}, err
}

func (l *loader) addContext(index, step int) error {
	for weight := 0; index >= 0 && index < len(l.entry.Outline) && weight < contextBytes; index += step {
		turn, err := l.lib.Turn(l.entry, l.entry.Outline[index].ID)
		if err != nil {
			return err
		}
		for i := range turn.Items {
			weight += export.Weight(&turn.Items[i])
		}
		l.session.Turns = append(l.session.Turns, turn)
	}
	return nil
}

// MaskedHeader says how many values an export hides. One that is not masked has none.
const MaskedHeader = "Turnlog-Masked"

// Send answers with a document. Unlike a page, it has no bound, so it is not
// drawn in memory first; only the connection can fail it now.
func Send(w http.ResponseWriter, format *Format, d export.Document, key string) error {
	disposition, name := "attachment", key
	if format.Inline {
		disposition = "inline"
	}
	if d.Choice.Turns.Limited {
		name += "-turn-" + d.Choice.Turns.String()
	}
	header := w.Header()
	header.Set("Content-Type", format.Media)
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name + "." + format.Name}))
	if format == HTML {
		header.Set("Content-Security-Policy", views.StandalonePolicy()+"; frame-ancestors 'none'")
	}
	if !d.Choice.Secrets {
		header.Set(MaskedHeader, strconv.Itoa(d.Masked))
	}
	w.WriteHeader(http.StatusOK)
	return format.Write(w, d)
}
