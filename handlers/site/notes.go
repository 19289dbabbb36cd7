package site

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"turnlog/handlers/app"
	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/views"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// noteOf returns nil in a run that can keep nothing.
func noteOf(lib *search.Library, session *catalog.Session, turn int, options transcript.Options) *views.Note {
	if _, err := lib.Keeper(); err != nil {
		return nil
	}
	return &views.Note{Session: session, Turn: turn, Text: lib.Marks().NoteOn(lib.Snapshot(), session, turn), Options: options}
}

// strandedNotes lists a session's notes whose turns are gone.
func (s *site) strandedNotes(session *catalog.Session) []marks.Note {
	return slices.DeleteFunc(slices.Clone(s.lib.Marks().NotesOf(session.Key)), func(note marks.Note) bool {
		holder, _ := note.Locate(session)
		return holder != nil
	})
}

// findNote follows the turn that the address names, since the page may be older than a rewind.
// If that turn is gone, the editor says so, and can still show what was typed.
func (s *site) findNote(r *request) (editor views.NoteEditor, err error) {
	session, err := s.findSession(r)
	if err != nil {
		return editor, err
	}
	if _, err := s.lib.Keeper(); err != nil {
		return editor, keepingProblem("Notes cannot be saved", err)
	}
	turn, err := strconv.Atoi(r.QueryParam("turn"))
	if err != nil {
		return editor, errBadForm
	}
	editor = views.NoteEditor{Note: &views.Note{Session: session, Turn: turn, Options: r.options}, InDialog: r.target() == "dialog-body"}
	holder, turn := s.lib.Snapshot().Follow(session, turn, r.QueryParam(catalog.AnchorParam))
	var messages []parse.Item
	if holder != nil {
		messages, err = s.lib.Messages(holder, turn)
	}
	if holder == nil || errors.Is(err, catalog.ErrNotFound) {
		editor.Problem = "This turn is gone: it was rewound, removed or edited."
		return editor, nil
	}
	if editor.Note = noteOf(s.lib, holder, turn, r.options); len(messages) > 0 {
		editor.Prompt = parse.Excerpt(messages[0].Gist(), 160)
	}
	return editor, err
}

func (s *site) askNote(r *request) error {
	editor, err := s.findNote(r)
	if err != nil {
		return err
	}
	if editor.Problem != "" {
		return notFound("There is no such turn", editor.Problem)
	}
	return s.showNoteEditor(r, editor, http.StatusOK)
}

func (s *site) showNoteEditor(r *request, editor views.NoteEditor, status int) error {
	title := "Note on " + display.TurnName(editor.Turn)
	if editor.InDialog {
		return r.render(status, views.Dialog(title, views.NoteForm(editor)))
	}
	return s.show(r, view{Page: views.Page{Name: "note-editor", Title: title, Main: views.NotePage(editor)}, current: editor.Session, status: status})
}

// saveNote answers a failure with the form as it was sent, so that nothing typed is lost.
func (s *site) saveNote(r *request) error {
	if r.QueryParam("delete") != "" {
		return s.deleteNote(r)
	}
	editor, err := s.findNote(r)
	if err != nil {
		return err
	}
	if editor.Text = r.FormValue("text"); !r.Request().Form.Has("text") {
		return errBadForm
	}
	if editor.Problem != "" {
		return s.showNoteEditor(r, editor, http.StatusNotFound)
	}
	if err := s.lib.SetNote(r.ctx(), editor.Session, editor.Turn, editor.Text); err != nil {
		if editor.Problem = "It was not saved: " + err.Error() + "."; errors.As(err, new(archive.NotCopiedError)) {
			editor.Problem = display.Capitalized(err.Error()) + "."
		}
		return s.showNoteEditor(r, editor, app.Status(err))
	}
	if editor.InDialog {
		return r.render(http.StatusOK, views.NoteSaved(noteOf(s.lib, editor.Session, editor.Turn, r.options)))
	}
	return r.Redirect(http.StatusSeeOther, r.options.Link(editor.Session.TurnURL(editor.Turn, 0)))
}

func (s *site) deleteNote(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	if err := s.lib.DeleteNote(r.ctx(), session, r.QueryParam("delete")); err != nil {
		return keepingProblem("The note was not deleted", err)
	}
	return r.Redirect(http.StatusSeeOther, r.options.Link(session.URL()))
}
