package kimi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// wrapper matches a part that the client has put around a picture, or has added for the model.
var wrapper = regexp.MustCompile(`^(?:</?(?:image|video)\b[^<>]*>|<system>[^<]*</system>)$`)

// body reads content that is a string or a list of parts.
func (r *reader) body(from *parse.Record, content lazyjson.Value) (body parse.Body) {
	if content.IsString() {
		return from.Body(content)
	}
	parts := content.Objects()
	for _, part := range parts {
		if text := part.Text("text"); part.Text("type") == "text" {
			// A skill that a prompt mentions is put in front of it.
			if len(parts) == 1 || !wrapper.MatchString(text) && !part.Object("meta").Has("activationId") {
				body.Texts = append(body.Texts, text)
			}
		} else if image, found := r.image(from, cmp.Or(part.Get("imageUrl"), part.Get("image_url")).Get("url").Text()); found {
			body.Images = append(body.Images, image)
		} else {
			body.Texts = append(body.Texts, parse.Attachment(strings.TrimSuffix(part.Text("type"), "_url")))
		}
	}
	return body
}

var (
	blobAddress  = regexp.MustCompile(`^blobref:(image/[\w.+-]+);([0-9a-f]{64})$`) // of a file in the agent's "blobs"
	mediaAddress = regexp.MustCompile(`^kimi-file://([\w-]+)(?:\?|$)`)             // of one in the session's "media", less its ending
)

func (r *reader) image(from *parse.Record, address string) (parse.Image, bool) {
	if blob := blobAddress.FindStringSubmatch(address); blob != nil {
		return r.b.SavedImage(filepath.Join(filepath.Dir(r.src.Path), "blobs", blob[2]), blob[1])
	}
	if media := mediaAddress.FindStringSubmatch(address); media != nil && r.place.session != "" {
		dir := filepath.Join(r.place.session, "media")
		names, _ := r.src.SidecarNames(dir) // without them, the picture is only named
		if i := slices.IndexFunc(names, func(name string) bool { return parse.Stem(name) == media[1] }); i >= 0 {
			kind := strings.TrimPrefix(filepath.Ext(names[i]), ".")
			return r.b.SavedImage(filepath.Join(dir, names[i]), "image/"+strings.Replace(kind, "jpg", "jpeg", 1))
		}
	}
	return from.ImageFromURL(address)
}
