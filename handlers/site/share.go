package site

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"

	"turnlog/handlers/access"
	"turnlog/handlers/download"
	"turnlog/handlers/shares"
	"turnlog/views"
	"turnlog/views/export"
	"turnlog/views/transcript"
)

// Sharing is what the site needs in order to let others in, and to shut them out.
type Sharing struct {
	Shares *shares.Store
	Keys   *access.Keys
	// URL is where a link leads. LocalOnly says that no other machine can reach it.
	URL       string
	LocalOnly bool
}

func (s *site) findShare(r *request) (views.Share, error) {
	session, asked, err := s.findExport(r, download.HTML.Name)
	if err == nil && asked.Secrets {
		err = badRequest("A share is always masked", "To keep the secrets, export a file with secrets=1.")
	}
	return views.Share{Session: session, Choice: asked.Choice, LocalOnly: s.sharing.LocalOnly, HasNotes: err == nil && len(s.lib.Marks().NotesOf(session.MainKey())) > 0}, err
}

// share offers the choice of what to send.
func (s *site) share(r *request) error {
	share, err := s.findShare(r)
	if err != nil {
		return err
	}
	if r.target() == "dialog-body" {
		return r.render(http.StatusOK, views.Dialog("Share", views.ShareForm(share)))
	}
	return s.show(r, view{Page: views.Page{Name: "share", Title: "Share", Main: views.SharePage(share)}, current: share.Session})
}

// preview shows what would go out. A POST makes its link, but only if that is
// still what the owner saw.
func (s *site) preview(r *request) error {
	share, err := s.findShare(r)
	if err != nil {
		return err
	}
	snapshot, err := s.ShareSnapshot(r.ctx(), share.Session, share.Choice)
	if err != nil {
		return err
	}
	p := views.Preview{Share: share, Digest: snapshot.Digest(), Nonce: rand.Text()}
	seen, status := r.QueryParam("seen"), http.StatusOK
	p.Stale = seen != "" && seen != p.Digest
	if r.Request().Method == http.MethodPost {
		link, err := s.makeLink(r, share.Session.Key, snapshot)
		switch {
		case errors.Is(err, shares.ErrChanged):
			p.Stale, status = true, http.StatusConflict
		case err != nil:
			return err
		default:
			snapshot = link.Snapshot
			p.Made = &views.MadeLink{URL: s.sharing.URL + link.Path, Expires: link.Expires}
		}
	}
	p.Pages = transcript.Paginate(snapshot)
	p.Page = min(r.page(), p.Pages.Count())
	return s.show(r, view{Page: views.Page{Name: "preview", Title: "Preview", Main: views.PreviewPage(p)}, status: status, current: share.Session})
}

func (s *site) makeLink(r *request, session string, snapshot *export.Snapshot) (*shares.Link, error) {
	life, err := shares.ParseExpiry(cmp.Or(r.FormValue("expires"), shares.DefaultExpiry))
	if err != nil {
		return nil, badRequest("No link was made", "Choose again: "+err.Error()+".")
	}
	form := shares.Form{Nonce: r.QueryParam("once"), Digest: r.QueryParam("seen"), Session: session, Life: life}
	link, err := s.sharing.Shares.Submit(form, snapshot)
	switch {
	case errors.Is(err, shares.ErrChanged):
		return nil, err
	case errors.Is(err, shares.ErrEmpty):
		return nil, badRequest("No link was made", "Choose again: "+err.Error()+".")
	case err != nil:
		return nil, &problem{status: http.StatusInternalServerError, title: "No link was made", advice: "Put this right and try again: " + err.Error() + "."}
	}
	r.Response().Header().Set("Cache-Control", "no-store")
	return link, nil
}

func (s *site) listShares(r *request) error {
	all, err := s.sharing.Shares.List()
	if err != nil {
		return err
	}
	links := make([]views.SharedLink, len(all))
	for i, share := range all {
		links[i] = views.SharedLink{
			ID: share.ID, Title: share.Title, Session: s.lib.Snapshot().SessionOrVersion(share.Session), Turns: share.Range(),
			Masked: share.Masked, Created: share.Created, Expires: share.Expires,
		}
	}
	return s.show(r, view{Page: views.Page{Name: "shares", Title: "Shared links", Main: views.SharesPage(links, r.QueryParam("done") == "revoked")}})
}

func (s *site) revokeShare(r *request) error {
	// A share that has expired meanwhile counts as revoked.
	if err := s.sharing.Shares.Revoke(r.Param("share")); err != nil && !errors.Is(err, shares.ErrNoShare) {
		return err
	}
	return r.Redirect(http.StatusSeeOther, "/shares?done=revoked")
}

func (s *site) signOut(r *request) error {
	change, done := s.sharing.Keys.SignOutAll, "signed-out"
	if r.FormValue("rotate") == "1" {
		change, done = s.sharing.Keys.RotateToken, "rotated"
	}
	if err := change(); err != nil {
		return err
	}
	return s.done(r, done)
}
