package transcript

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/static"
	"turnlog/views/export"
)

// A page of a snapshot ends with the first turn that takes it past pageWeight,
// and in the middle of a turn rather than pass maxPageWeight.
const (
	pageWeight    = 200_000
	maxPageWeight = 400_000
)

// Pages is a snapshot, cut into pages. A snapshot never changes, so neither do they.
type Pages struct {
	*export.Snapshot
	session *catalog.Session // the little that rows need to know
	pages   [][]turnSlice
}

// turnSlice is a turn, or as much of it as a page holds.
type turnSlice struct {
	turn      *parse.Turn
	rows      []Row
	continued bool
}

// Paginate cuts a snapshot into pages, of which there is always one.
func Paginate(snapshot *export.Snapshot) *Pages {
	p := &Pages{Snapshot: snapshot, pages: [][]turnSlice{nil}}
	p.session = catalog.NewSession(&parse.Session{Cwd: snapshot.Cwd, Pending: snapshot.Pending}, modelsOf(snapshot.Turns), catalog.Source{})
	p.session.AgentLabel = snapshot.Agent
	renderer, weight := p.renderer(), 0
	for i := range snapshot.Turns {
		turn := &snapshot.Turns[i]
		for n, row := range renderer.Rows(turn, 0, 0) {
			added := export.Weight(row.Item)
			if row.Output != nil {
				added += export.Weight(row.Output)
			}
			if n == 0 && weight >= pageWeight || weight > 0 && weight+added > maxPageWeight {
				p.pages, weight = append(p.pages, nil), 0
			}
			page := &p.pages[len(p.pages)-1]
			if n == 0 || len(*page) == 0 {
				*page = append(*page, turnSlice{turn: turn, continued: n > 0})
			}
			last := &(*page)[len(*page)-1]
			last.rows, weight = append(last.rows, row), weight+added
		}
	}
	return p
}

// modelsOf lists the first few models that wrote replies.
func modelsOf(turns []parse.Turn) (models []string) {
	const most = 10
	for _, turn := range turns {
		for i := range turn.Items {
			if item := &turn.Items[i]; item.Type == parse.Assistant && item.Model != "" && !slices.Contains(models, item.Model) && len(models) < most {
				models = append(models, item.Model)
			}
		}
	}
	return models
}

// Count is the number of pages.
func (p *Pages) Count() int { return len(p.pages) }

// renderer draws one page: each has its own time for highlighting.
func (p *Pages) renderer() *Renderer {
	everything := export.Toggles{Thoughts: true, Tools: true, Meta: true}
	return &Renderer{Session: p.session, Options: Options{Toggles: everything, Full: p.Opened}, standalone: true}
}

func (p *Pages) project() string { return p.Cwd[strings.LastIndexAny(p.Cwd, `/\`)+1:] }

// pageLinker gives the address of a page. It is nil in a file, which has them all.
type pageLinker func(number int) string

func guestLink(number int) string { return "?page=" + strconv.Itoa(number) }

// turnLink leads from one page to a turn's start on another, or on the same.
func (link pageLinker) turnLink(from, to, turn int) string {
	anchor := "#" + Position{Turn: turn}.ID()
	if link == nil || from == to {
		return anchor
	}
	return link(to) + anchor
}

// WriteFile writes a snapshot as one page that needs no script, server or network.
func WriteFile(w io.Writer, snapshot *export.Snapshot) error {
	out := bufio.NewWriter(w)
	if err := file(Paginate(snapshot)).Render(context.Background(), out); err != nil {
		return err
	}
	return out.Flush()
}

// standaloneStyle is the site's own look, without the sheets for its other parts.
var standaloneStyle = sync.OnceValue(func() string {
	var style strings.Builder
	for _, name := range []string{"css/base.css", "css/items.css", "css/prose.css", "css/session.css", "css/snapshot.css", "css/print.css", "code.css"} {
		sheet, _ := static.Files.ReadFile(name) // embedded, so it is there
		style.Write(sheet)
	}
	return strings.ReplaceAll(style.String(), "\r\n", "\n") // as a browser reads it, or the hash would differ
})

// StandalonePolicy is the content policy of a file or a guest's page: its own
// style and images, and nothing else.
func StandalonePolicy() string {
	hash := sha256.Sum256([]byte(standaloneStyle()))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; img-src data:; base-uri 'none'; form-action 'none'"
}

// ImageType returns the media type of an image that may be shown. An SVG may
// not: it could carry script.
func ImageType(content []byte) (mediaType string, ok bool) {
	mediaType = http.DetectContentType(content)
	return mediaType, slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"}, mediaType)
}

// dataURL is empty for an image that was left out, or may not be shown.
func dataURL(image parse.Image) string {
	content, err := image.Bytes()
	if mediaType, ok := ImageType(content); ok && err == nil {
		return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content)
	}
	return ""
}
