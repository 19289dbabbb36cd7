package site

import (
	"errors"
	"net/http"
	"strings"

	"turnlog/search/roots"
	"turnlog/views"
)

// What a form's POST did, by the name under which a redirect reports it.
var doneMessages = map[string]string{
	"saved":   "Saved. The folders are being scanned.",
	"reindex": "Looking for changes.",
	"rebuild": "Rebuilding the index. The site stays usable meanwhile.",
}

func (s *site) settings(r *request) error {
	return s.showSettings(r, http.StatusOK, s.settingsForm(r.QueryParam("done")))
}

func (s *site) saveSettings(r *request) error {
	form, err := r.FormParams()
	if err != nil {
		return badRequest("The form could not be read", "Reload the settings and try again.")
	}
	var change roots.Change
	if form.Has("sessionsRoot") {
		change.SessionsRoot = new(form.Get("sessionsRoot"))
	}
	if form.Has("roots") {
		change.Roots = new(strings.Split(form.Get("roots"), "\n"))
	}
	if err := s.setup.Apply(change); err != nil {
		// What was typed stays in the form, to be corrected.
		refused := s.settingsForm("")
		refused.SessionsRoot, refused.Roots = form.Get("sessionsRoot"), form.Get("roots")
		refused.Refusal = "Not saved: " + err.Error() + "."
		return s.showSettings(r, refusalStatus(err), refused)
	}
	s.lib.SetRoots(s.setup.Roots())
	return s.done(r, "saved")
}

func refusalStatus(err error) int {
	switch {
	case errors.Is(err, roots.ErrBadRoot):
		return http.StatusBadRequest
	case errors.Is(err, roots.ErrNotSettable):
		return http.StatusConflict
	}
	return http.StatusInternalServerError
}

func (s *site) reindex(r *request) error {
	if r.FormValue("full") == "1" {
		s.lib.Rescan(true)
		return s.done(r, "rebuild")
	}
	s.lib.Rescan(false)
	return s.done(r, "reindex")
}

// done redirects a plain form, so that a reload does not post it again.
func (s *site) done(r *request, what string) error {
	if r.isPartial() {
		return s.showSettings(r, http.StatusOK, s.settingsForm(what))
	}
	return r.Redirect(http.StatusSeeOther, "/settings?done="+what)
}

func (s *site) showSettings(r *request, status int, settings views.Settings) error {
	switch r.target() {
	case "dialog-body":
		return r.render(status, views.Dialog("Settings", views.SettingsPanel(settings)))
	case "settings":
		return r.render(status, views.SettingsPanel(settings))
	}
	return s.show(r, view{Page: views.Page{Name: "settings", Title: "Settings", Main: views.SettingsPage(settings)}, status: status})
}

func (s *site) settingsForm(done string) views.Settings {
	saved := s.setup.Settings()
	return views.Settings{
		SessionsRoot: saved.SessionsRoot, Roots: strings.Join(saved.Roots, "\n"),
		Fixed: s.setup.Fixed(), Overridden: s.setup.Overridden(),
		Done: doneMessages[done], Index: s.index(),
	}
}

func (s *site) index() views.Index {
	return views.Index{Status: s.lib.Status(), Roots: s.lib.Roots(), Skipped: s.lib.Skipped()}
}
