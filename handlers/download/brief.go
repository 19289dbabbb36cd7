package download

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"turnlog/handlers/secrets"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/views/report"
)

// BriefRequest says which hand-over to write. Its Mask is set by Brief.
type BriefRequest struct {
	report.BriefOptions
	Session *catalog.Session
	// Visible, if set, says which of the sessions before and after it may be told of.
	Visible func(*catalog.Session) bool
}

// ErrBriefSize refuses a budget that is out of bounds.
var ErrBriefSize = fmt.Errorf("a brief takes from %d to %d bytes", report.MinBriefBytes, report.MaxBriefBytes)

// Brief writes a session's hand-over, masked, and says how many values that hid.
func Brief(ctx context.Context, z summary.Summarizer, cache *secrets.Cache, r BriefRequest) (text string, masked int, err error) {
	if r.MaxBytes < report.MinBriefBytes || r.MaxBytes > report.MaxBriefBytes {
		return "", 0, ErrBriefSize
	}
	if r.Visible == nil {
		r.Visible = func(*catalog.Session) bool { return true }
	}
	handover, err := z.Handover(ctx, r.Session, r.Visible)
	if err != nil {
		return "", 0, err
	}
	masker, err := cache.Masker(ctx, r.Session)
	if err != nil {
		return "", 0, err
	}
	r.Mask = masker.Text
	text = report.Brief(handover, r.BriefOptions)
	return text, masker.Count(), nil
}

// SendText answers with masked Markdown. As plain text, a browser shows it instead of saving it.
func SendText(w http.ResponseWriter, text string, masked int) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set(MaskedHeader, strconv.Itoa(masked))
	_, err := io.WriteString(w, text)
	return err
}
