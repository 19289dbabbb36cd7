package access

import (
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"turnlog/handlers/access/peer"
)

// The refusal has a page and a stylesheet of its own, so that it cannot show
// anything of the site by accident.
//
//go:embed refusal.html refusal.css
var files embed.FS

const stylePath = signInPath + "/style.css"

var refusalPage = template.Must(template.ParseFS(files, "refusal.html"))

// refusal says why a request was turned away, and what to do about it.
type refusal struct {
	Status int
	Title  string
	Reason string // optional
	Remedy string // commands are between backquotes
	Next   string // the page to go to after signing in
}

var (
	badLink = refusal{
		Status: http.StatusUnauthorized,
		Title:  "That link or token does not work",
		Remedy: fmt.Sprintf("A link works once, within %.0f minutes. Run `turnlog link` for a new one, "+
			"with the same `--data-dir` as the server if it has one.", LinkTTL.Minutes()),
	}
	crossSiteWrite = refusal{
		Status: http.StatusForbidden,
		Title:  "Another site cannot make changes here",
		Remedy: "Open turnlog itself and make the change there. Behind a proxy, start turnlog with `--public-url`.",
	}
	crossSiteRead = refusal{
		Status: http.StatusForbidden,
		Title:  "Another site cannot load this",
		Remedy: "Open it in a tab of its own.",
	}
)

func (g *Guard) notSignedIn(r *http.Request) refusal {
	return refusal{
		Status: http.StatusUnauthorized,
		Title:  "Sign in to read these transcripts",
		Reason: whyNotOwner(g.peerOf(r), forwarded(r)),
		Remedy: "Run `turnlog link` where turnlog is running, and open the link that it prints. " +
			"A script sends `Authorization: Bearer TOKEN`, with the token that `turnlog token` prints.",
	}
}

// whyNotOwner explains a refusal to someone who may have expected to be let in.
func whyNotOwner(from peer.Peer, forwarded bool) string {
	const rule = " Only your own browser, curl and wget get in without signing in."
	switch {
	case from.Kind == peer.OtherAccount:
		return "This connection belongs to another account on turnlog's machine, so a sign-in made elsewhere does not count on it."
	case from.Kind != peer.Owner || !trustsSockets:
		return ""
	case forwarded:
		return "This request came through a proxy, which may be passing it on for someone else." + rule
	case from.Program == "":
		return "This connection comes from a program that turnlog cannot identify, such as an SSH tunnel." + rule
	}
	return "This connection comes from `" + from.Program + "`, which may be passing it on for someone else." + rule
}

func unknownHost(host string) refusal {
	return refusal{
		Status: http.StatusForbidden,
		Title:  "turnlog does not answer to this name",
		Remedy: "Use `localhost` or an IP address. If the name is yours, start turnlog with `--public-url http://" + host +
			"`, or with https if a proxy provides it.",
	}
}

// OffersSignIn reports whether a credential would help.
func (r refusal) OffersSignIn() bool { return r.Status == http.StatusUnauthorized }

type phrase struct {
	Text string
	Code bool
}

// Paragraphs returns the Reason and the Remedy, each split into prose and commands.
func (r refusal) Paragraphs() [][]phrase {
	var paragraphs [][]phrase
	for _, paragraph := range r.explanation() {
		var phrases []phrase
		for i, text := range strings.Split(paragraph, "`") {
			phrases = append(phrases, phrase{Text: text, Code: i%2 == 1})
		}
		paragraphs = append(paragraphs, phrases)
	}
	return paragraphs
}

func (r refusal) explanation() []string {
	if r.Reason == "" {
		return []string{r.Remedy}
	}
	return []string{r.Reason, r.Remedy}
}

func refuse(w http.ResponseWriter, r *http.Request, why refusal) {
	w.Header().Set("Cache-Control", "no-store")
	if why.OffersSignIn() {
		w.Header().Set("WWW-Authenticate", `Bearer realm="turnlog"`)
	}
	if IsAPI(r) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(why.Status)
		json.NewEncoder(w).Encode(map[string]string{"error": why.Title + ". " + strings.Join(why.explanation(), " ")})
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(why.Status)
	refusalPage.Execute(w, why)
}

// IsAPI reports whether a request is for the JSON API.
func IsAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", "/api/") }
