package markup

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// link is a link or an image, whose label is its node's children.
type link struct {
	target, title string
	image         bool
	// before and after are source text that is shown around the label.
	before, after string
	// literal marks what only looks like a link, such as handlers[name](req).
	literal bool
}

func (d document) link(node ast.Node) link {
	var l link
	var target, title []byte
	var reference *ast.ReferenceLink
	switch n := node.(type) {
	case *ast.Link:
		target, title, reference = n.Destination, n.Title, n.Reference
	case *ast.Image:
		target, title, reference, l.image = n.Destination, n.Title, n.Reference, true
	}
	l.target, l.title = string(target), string(title)
	if isSafeURL(l.target) { // in a path, a backslash is no escape
		l.target = string(util.UnescapePunctuations(util.ResolveEntityNames(target)))
	}
	if l.image {
		l.before = "Image"
		if node.HasChildren() {
			l.before += ": "
		}
	}

	opening := "["
	if l.image {
		opening = "!["
	}
	afterName := node.Pos() > 0 && endsName(d.source[node.Pos()-1])
	switch {
	case reference != nil && reference.Type == ast.ReferenceLinkShortcut:
		// [1] keeps its brackets, here and in its definition, which shows the target.
		l.before, l.after, l.literal = opening, "]", !isSafeURL(l.target)
	case isSafeURL(l.target) || !afterName && pathLike.MatchString(l.target): // an ordinary link
	case reference != nil:
		l.before, l.after, l.literal = opening, "]["+string(reference.Value)+"]", true
	case title != nil:
		l.before, l.after, l.literal = opening, "]("+string(target)+` "`+string(title)+`")`, true
	default:
		l.before, l.after, l.literal = opening, "]("+string(target)+")", true
	}
	return l
}

// pathLike tells the target of a link to a file from the group in [a-z](x|y).
var pathLike = regexp.MustCompile(`^[^|*+?^$\[{]*[/.#:][^|*^\[{]+$`)

func endsName(c byte) bool { return util.IsAlphaNumeric(c) || c == '_' || c == ']' }

// isSafeURL is the allow-list. A relative link would point into our own site.
func isSafeURL(url string) bool {
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		if len(url) > len(scheme) && strings.ToLower(url[:len(scheme)]) == scheme {
			return true
		}
	}
	return false
}

// autoLink returns the label and the address of a bare or bracketed URL. The
// address is empty for such as Vec<std::string>. Brackets stay in the label
// unless they only mark out a web address.
func (d document) autoLink(n *ast.AutoLink) (label, url string) {
	label, url = string(n.Label(d.bytes)), string(n.URL(d.bytes))
	if isSafeURL(url) {
		return label, url
	}
	if n.AutoLinkType == ast.AutoLinkEmail {
		if suffix := label[strings.LastIndexAny(label, ".@"):]; suffix[0] == '.' && !strings.ContainsAny(suffix, "0123456789") {
			return "<" + label + ">", "mailto:" + label
		}
	}
	return "<" + label + ">", ""
}

// writeLink writes a safe target as a link, and any other as its label's title.
// An image is never fetched: it is a link like any other.
func (w *htmlWriter) writeLink(node ast.Node) {
	l := w.link(node)
	closing := ""
	switch {
	case l.literal:
	case isSafeURL(l.target) && !w.inLink:
		openAnchor(&w.Builder, l.target, l.title)
		closing, w.inLink = "</a>", true
		defer func() { w.inLink = false }()
	default:
		w.WriteString(`<span class="target"`)
		writeAttribute(&w.Builder, "title", strings.TrimSpace(l.target+"\n"+l.title))
		w.WriteByte('>')
		closing = "</span>"
	}
	if node.HasChildren() {
		w.escaped(l.before)
		w.inlines(node)
	} else {
		w.escaped(cmp.Or(l.before, l.target))
	}
	w.escaped(l.after)
	w.WriteString(closing)
}

func (w *htmlWriter) writeAutoLink(n *ast.AutoLink) {
	label, url := w.autoLink(n)
	if url == "" || w.inLink {
		w.escaped(label)
		return
	}
	openAnchor(&w.Builder, url, "")
	w.escaped(label)
	w.WriteString("</a>")
}

func openAnchor(out *strings.Builder, url, title string) {
	out.WriteString("<a")
	writeAttribute(out, "href", string(util.URLEscape([]byte(strings.ToValidUTF8(url, "\uFFFD")), false)))
	if title != "" {
		writeAttribute(out, "title", title)
	}
	out.WriteString(` rel="noreferrer">`)
}
