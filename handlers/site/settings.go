package site

import (
	"net/http"
	"strings"

	"turnlog/handlers/app"
	"turnlog/search/roots"
	"turnlog/views"
)

// What a form's POST did, by the name under which a redirect reports it.
var doneMessages = map[string]string{
	"saved":   "Saved. The folders are being scanned.",
	"reindex": "Looking for changes.",
	"rebuild": "Rebuilding the index. The site stays usable meanwhile.",

	"signed-out": "Every browser is signed out.",
	"rotated":    "The token is new, and every browser is signed out.",
	"keep":       "Keeping is on. The copies are made in the background.",
	"unkeep":     "Keeping is off.",
	"forgotten":  "The session is forgotten, and its text is gone from the index.",
	"erasing":    "The session is forgotten. Its text is being erased from the index’s files.",
}

func (s *site) settings(r *request) error {
	return s.showSettings(r, http.StatusOK, s.settingsForm(r.QueryParam("done")))
}

func (s *site) saveSettings(r *request) error {
	form, err := r.FormParams()
	if err != nil {
		return errBadForm
	}
	var change roots.Change
	if form.Has("sessionsRoot") {
		change.SessionsRoot = new(form.Get("sessionsRoot"))
	}
	var rows []views.RootRow
	if form.Has("roots") {
		change.Roots, change.Names = &[]string{}, &map[string]string{}
	}
	for i, dir := range form["roots"] {
		if strings.TrimSpace(dir) == "" {
			continue
		}
		row := views.RootRow{Dir: dir}
		if i < len(form["names"]) {
			row.Name = form["names"][i]
			(*change.Names)[dir] = row.Name
		}
		rows, *change.Roots = append(rows, row), append(*change.Roots, dir)
	}
	if err := s.ApplySettings(change); err != nil {
		// What was typed stays in the form, to be corrected.
		refused := s.settingsForm("")
		refused.SessionsRoot, refused.Roots = form.Get("sessionsRoot"), rows
		refused.Refusal = "Not saved: " + err.Error() + "."
		return s.showSettings(r, app.Status(err), refused)
	}
	return s.done(r, "saved")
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
	if r.target() == "settings" {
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
	saved, names := s.Setup.Settings(), s.Setup.Names()
	var rows []views.RootRow
	for _, dir := range saved.Roots {
		rows = append(rows, views.RootRow{Dir: dir, Name: names[dir]})
	}
	unchosen := ""
	if saved.SessionsRoot == "" {
		unchosen = s.Setup.Roots()[0].Dir
	}
	return views.Settings{
		SessionsRoot: saved.SessionsRoot, Unchosen: unchosen, Roots: rows,
		Fixed: s.Setup.Fixed(), Overridden: s.Setup.Overridden(),
		Done: doneMessages[done], Index: s.index(), Keeping: s.keeping(),
	}
}

func (s *site) index() views.Index {
	return views.Index{Status: s.lib.Status(), Roots: s.lib.Roots(), Skipped: s.lib.Skipped()}
}
