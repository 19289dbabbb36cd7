package app

import (
	"context"

	"turnlog/handlers/download"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/search/usage"
	"turnlog/views/report"
)

// MaskedLog returns the log of a period for sending out, and how many values are masked in it.
func (a *App) MaskedLog(ctx context.Context, q usage.Query) (log *summary.Log, masked int, err error) {
	if log, err = a.Summaries.Log(ctx, q); err == nil {
		masked, err = a.Secrets.MaskLog(ctx, log)
	}
	return log, masked, err
}

// Brief writes a session's hand-over for a model that has a shell. site is where its links lead.
func (a *App) Brief(ctx context.Context, s *catalog.Session, site string, maxBytes int) (text string, masked int, err error) {
	return download.Brief(ctx, a.Summaries, a.Secrets, download.BriefRequest{Session: s, BriefOptions: report.BriefOptions{
		MaxBytes: maxBytes, Site: site, ReadWith: "`turnlog export " + s.Key + " --turns N`",
	}})
}
