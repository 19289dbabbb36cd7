package site

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"turnlog/handlers/app"
	"turnlog/search/roots"
	"turnlog/views"
)

// What a form's POST did, by the name under which a redirect reports it.
var doneMessages = map[string]views.SettingsNote{
	"saved":   {Beside: views.RootsForm, Text: "Saved. The folders are being scanned."},
	"reindex": {Beside: views.IndexButtons, Text: "Looking for changes."},
	"rebuild": {Beside: views.IndexButtons, Text: "Rebuilding the index. The site stays usable meanwhile."},

	"signed-out": {Beside: views.AccessButtons, Text: "Every browser is signed out."},
	"rotated":    {Beside: views.AccessButtons, Text: "The token is new, and every browser is signed out."},
	"keep":       {Beside: views.KeepingSwitch, Text: "Keeping is on. The copies are made in the background."},
	"unkeep":     {Beside: views.KeepingSwitch, Text: "Keeping is off."},
	"forgotten":  {Beside: views.KeepingSwitch, Text: "The session is forgotten, and its text is gone from the index."},
	"erasing":    {Beside: views.KeepingSwitch, Text: "The session is forgotten. Its text is being erased from the index’s files."},
}

func (s *site) settings(r *request) error {
	return s.showSettings(r, http.StatusOK, s.settingsForm(r.QueryParam("done")))
}

func (s *site) saveSettings(r *request) error {
	form, err := r.FormParams()
	if err != nil {
		return errBadForm
	}
	typed := s.withTyped(s.settingsForm(""), form)
	change := s.changeFor(form, typed.Roots)
	if change.OnlyCheck {
		err = s.Setup.Apply(change)
	} else if err = s.ApplySettings(change); err == nil {
		return s.showDone(r, "saved")
	}
	status, cause := http.StatusBadRequest, "correct what is marked above"
	if mistakes, ok := errors.AsType[roots.Mistakes](err); ok {
		s.markMistakes(&typed, mistakes)
	} else if err != nil {
		status, cause = app.Status(err), err.Error()
	}
	typed.Note = views.SettingsNote{Beside: views.RootsForm, Text: "Not saved: " + cause + ".", Failed: true}
	return s.showSettings(r, status, typed)
}

// withTyped puts what a form holds in place of what is saved.
func (s *site) withTyped(settings views.Settings, form url.Values) views.Settings {
	if form.Has("sessionsRoot") {
		settings.SessionsRoot = form.Get("sessionsRoot")
	}
	if !form.Has("roots") {
		return settings
	}
	savedNames := slices.Collect(maps.Values(s.Setup.Names()))
	settings.Roots = nil
	for i, dir := range form["roots"] {
		row := views.RootRow{Dir: dir}
		if i < len(form["names"]) {
			row.Name = form["names"][i]
		}
		// A saved root whose path is cleared is to be removed. The last row is for a new one.
		isRemoved := i < len(form["roots"])-1 && slices.Contains(savedNames, row.Name)
		if strings.TrimSpace(dir) != "" || strings.TrimSpace(row.Name) != "" && !isRemoved {
			settings.Roots = append(settings.Roots, row)
		}
	}
	return settings
}

// changeFor returns what a form asks for. It marks the rows that saving would drop, and then the change is only to be checked.
func (s *site) changeFor(form url.Values, rows []views.RootRow) (change roots.Change) {
	if form.Has("sessionsRoot") {
		change.SessionsRoot = new(form.Get("sessionsRoot"))
	}
	if !form.Has("roots") {
		return change
	}
	dirs, names := []string{}, map[string]string{}
	for i := range rows {
		row, dir := &rows[i], s.Setup.TypedPath(rows[i].Dir)
		switch {
		case dir == "":
			row.DirMistake = "Give this root’s path, or clear its name."
		case slices.Contains(dirs, dir):
			row.DirMistake = "This folder is listed above already."
		case !slices.Contains(s.Setup.Settings().Roots, dir) && s.isUsualRoot(dir, form):
			row.DirMistake = "turnlog looks in this folder already."
		default:
			dirs, names[dir] = append(dirs, dir), row.Name
		}
		change.OnlyCheck = change.OnlyCheck || row.DirMistake != ""
	}
	change.Roots, change.Names = &dirs, &names
	return change
}

// isUsualRoot reports whether a folder is an agent's own, or the sessions root that the form chooses.
func (s *site) isUsualRoot(dir string, form url.Values) bool {
	if chosen := s.Setup.TypedPath(form.Get("sessionsRoot")); dir == chosen || dir == s.Setup.Settings().SessionsRoot {
		return dir == chosen
	}
	return slices.ContainsFunc(s.Setup.Roots(), func(root roots.Root) bool { return root.Dir == dir && root.Agent != "" })
}

func (s *site) markMistakes(form *views.Settings, mistakes roots.Mistakes) {
	for _, mistake := range mistakes {
		text := mistake.Err.Error()
		text = strings.ToUpper(text[:1]) + text[1:] + "."
		i := slices.IndexFunc(form.Roots, func(row views.RootRow) bool { return s.Setup.TypedPath(row.Dir) == mistake.Dir })
		switch mistake.Field {
		case roots.SessionsRootField:
			form.SessionsRootMistake = text
		case roots.RootField:
			form.Roots[i].DirMistake = text
		case roots.NameField:
			form.Roots[i].NameMistake = text
		}
	}
}

func (s *site) reindex(r *request) error {
	if r.FormValue("full") == "1" {
		s.lib.Rescan(true)
		return s.done(r, "rebuild")
	}
	s.lib.Rescan(false)
	return s.done(r, "reindex")
}

// done reports what a button did. The buttons send the form of roots along, so that what is typed there and not yet saved stays.
func (s *site) done(r *request, what string) error {
	form, _ := r.FormParams() // the handler has read it
	saved := s.settingsForm(what)
	if typed := s.withTyped(saved, form); typed.SessionsRoot != saved.SessionsRoot || !slices.Equal(typed.Roots, saved.Roots) {
		return s.showSettings(r, http.StatusOK, typed)
	}
	return s.showDone(r, what)
}

// showDone redirects a plain form, so that a reload does not post it again.
func (s *site) showDone(r *request, what string) error {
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
	settings.Note.Lands = true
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
		Note: doneMessages[done], Index: s.index(), Keeping: s.keeping(),
	}
}

func (s *site) index() views.Index {
	return views.Index{Status: s.lib.Status(), Roots: s.lib.Roots(), Skipped: s.lib.Skipped()}
}
